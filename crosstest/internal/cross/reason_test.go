package cross

import "testing"

func TestTwoErrorsHaveOneReasonOnlyIfTheySayTheSame(t *testing.T) {
	const missing = `Missing required argument: The argument "ack_mode" is required, but no definition was found.`
	pu := failure{names: map[string]string{"acknowledge": "ack_mode"}}
	for _, c := range []struct {
		terraform, pulumi string
		same              bool
	}{
		{"expected ack_mode to be early, got never", "ackMode: expected ackMode to be early, got never", true},
		{"expected ack_mode to be early", "acknowledge: expected acknowledge to be early", true},
		{"expected ip_rule.0.policy.1 to be short", "expected ipRules[0].policies[1] to be short", true},
		{"expected collar.0.size to be small", "expected collar.size to be small", true},
		{"Invalid combination: \"a_b\": one of `a_b,c` is needed", "aB: Invalid combination: one of `aB,c` is needed", true},
		{"no such zone: no such zone", "x:Box: no such zone", true},
		{"bad password two words for ann", "bad password [secret] for ann", true},
		{"Plugin error: The plugin returned an unexpected error: rpc error: code = Unknown desc = it broke", "it broke", true},
		{missing, "ackMode: missing required property", true},
		{"Missing required argument", "ackMode: missing required property", true},

		{missing, "name: missing required property", false},
		{missing, "ackMode: unknown property", false},
		{"the service said 403", "the service said 500", false},
		{"expected ack_mode to be early", "expected name to be early", false},
		{"bad password", "[secret] is too short", false},
		{"index out of range", "the bridge or one of its hooks panicked: index out of range", false},
		{"", "anything", false},
	} {
		if pu.sameReason(c.terraform, c.pulumi) != c.same {
			t.Errorf("%q and %q: want %t", c.terraform, c.pulumi, c.same)
		}
	}
}
