package shapetest

import (
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tfschema"
)

// RuleFields are those of each block in Firewall.
func RuleFields() Fields { return Fields{String("port"), Computed(String("uid"))} }

// Firewall is a schema with a field of each form, for the tests of Terraform's rules.
var Firewall = tfschema.NewObject(
	String("name"),
	Computed(String("zone")),
	Output(String("arn")),
	WriteOnly(String("password")),
	Of("tags", tfschema.Map),
	Of("aliases", tfschema.List),
	Blocks("list", RuleFields()...),
	As(tfschema.Set, Blocks("set", RuleFields()...)),
	As(tfschema.Map, Blocks("map", RuleFields()...)),
	Block("single", RuleFields()...),
	Computed(Object("nested", RuleFields()...)),
)

// WantFaults fails the test unless the faults are at the given paths, which are separated by spaces.
func WantFaults(t *testing.T, got diag.Diagnostics, want string) {
	t.Helper()
	var paths []string
	for _, v := range got {
		paths = append(paths, v.Path.String())
	}
	if strings.Join(paths, " ") != want {
		t.Errorf("got %v, want faults at %q", got, want)
	}
}
