package hclstep_test

import (
	"testing"

	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
)

func TestWhatOnlyTerraformCanEvaluateIsNotPlain(t *testing.T) {
	for body, want := range map[string]bool{
		`name = upper(unknown("${x_box.other.id}${var.given}"))`:                true,
		`names = [for name in ["a"] : name]`:                                    true,
		"dynamic \"rule\" {\nfor_each = [1]\ncontent { count = rule.value }\n}": true,
		`lifecycle { ignore_changes = [name] }`:                                 true,

		`count = 2`:                            false,
		`name = trimspace("a")`:                false,
		`name = provider::x::shout("a")`:       false,
		`name = path.module`:                   false,
		`name = x_box.missing.id`:              false,
		`lifecycle { prevent_destroy = true }`: false,
		`timeouts { default = "1m" }`:          false,
		`provisioner "local-exec" {}`:          false,
		"}\nlocals {":                          false,
		"}\nprovider \"x\" {\nalias = \"b\"":   false,
	} {
		if got := hclstep.IsPlain("resource \"x_box\" \"other\" {}\nresource \"x_box\" \"it\" {\n"+body+"\n}\n", true); got != want {
			t.Errorf("%s: got %t", body, got)
		}
	}
}
