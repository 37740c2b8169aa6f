package record

import (
	"fmt"
	"strings"
	"testing"
)

func TestACommandLineIsReadAsTerraformReadsIt(t *testing.T) {
	for _, c := range []struct{ args, env, want string }{
		{"plan -var a=b -out saved", "", "true plan normal []"},
		{"-chdir=there apply -input=false saved", "", "true apply normal [saved]"},
		{"apply --destroy", "", "true apply destroy []"},
		{"plan -destroy=false -refresh-only", "", "true plan refresh-only []"},
		{"apply", `TF_CLI_ARGS_apply=-var "a=b c" -destroy`, "true apply destroy []"},
		{"import -config dir x_a.it -1", "", "true import import [x_a.it -1]"},
		{"plan -help", "", "false plan normal []"},
		{"state rm apply", "", "false state normal [rm apply]"},
	} {
		in := Invocation{Args: strings.Fields(c.args), Env: []string{c.env}}
		if got := fmt.Sprintln(Works(in.Args), in.line().verb, in.line().mode(), in.line().operands); got != c.want+"\n" {
			t.Errorf("%s: got %swant %s", c.args, got, c.want)
		}
	}
}

func TestErrorsAreFoundInEachFormOfOutput(t *testing.T) {
	output := "\nError: Plain\n\n\x1b[31m│\x1b[0m \x1b[1m\x1b[31mError: \x1b[0m\x1b[0m\x1b[1mColoured\x1b[0m\nWarning: Error: not one\nError: Plain\n" +
		`{"@level":"error","@message":"Error: In JSON","type":"diagnostic"}`
	if got := strings.Join(ErrorsIn(output), "|"); got != "Plain|Coloured|In JSON" {
		t.Error(got)
	}
}

func TestAStateThatCannotBeReadIsNoEmptyOne(t *testing.T) {
	for _, text := range []string{`{"encrypted_data": "AAAA"}`, `{"version": 4, "resources": [`} {
		if _, err := parseState([]byte(text)); err == nil {
			t.Errorf("%s is read", text)
		}
	}
}
