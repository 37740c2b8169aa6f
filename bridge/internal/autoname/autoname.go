// Package autoname generates the names of resources whose programs give none.
package autoname

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/override"
)

const randomDigits = 7

// Generate returns a name for one property of the resource that req is about. It depends on nothing
// but the request, so that a saved plan gets the same name again.
func Generate(rule *override.AutoName, req *pulumirpc.CheckRequest, resource, property string) (string, error) {
	fits := func(name string) bool { return rule.MaxLength == 0 || len([]rune(name)) <= rule.MaxLength }
	cased := func(name string) string {
		if rule.Lowercase {
			return strings.ToLower(name)
		}
		return name
	}
	switch proposed := req.GetAutonaming().GetProposedName(); req.GetAutonaming().GetMode() {
	case pulumirpc.CheckRequest_AutonamingOptions_DISABLE:
		return "", errors.New("automatic naming is disabled, so the program must set this property")
	case pulumirpc.CheckRequest_AutonamingOptions_ENFORCE:
		if !fits(proposed) {
			return "", fmt.Errorf("the autonaming settings give %q, which is longer than %d characters", proposed, rule.MaxLength)
		}
		return proposed, nil
	case pulumirpc.CheckRequest_AutonamingOptions_PROPOSE:
		if proposed != "" && fits(proposed) {
			return cased(proposed), nil
		}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%x %s %s", req.GetRandomSeed(), req.GetUrn(), property))
	return cased(join(rule, []rune(resource), hex.EncodeToString(sum[:])[:randomDigits])), nil
}

// join shortens the resource's name before the random digits, and keeps at least its first character.
func join(rule *override.AutoName, base []rune, random string) string {
	separator := rule.Separator
	if separator == "" && !rule.NoSeparator {
		separator = "-"
	}
	if rule.MaxLength == 0 {
		return string(base) + separator + random
	}
	if room := rule.MaxLength - len([]rune(separator)) - len(random); room > 0 {
		return string(base[:min(len(base), room)]) + separator + random
	}
	return string(base[:min(len(base), 1)]) + random[:min(len(random), rule.MaxLength-1)]
}
