package outline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/planbridge/planbridge/crosstest/internal/outline"
	"github.com/planbridge/planbridge/internal/dev/clitest"
)

func TestReferencesLeadToTheResourcesBehindThem(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		".terraform/modules/modules.json": `{"Modules": [{"Key": "", "Dir": "."}, {"Key": "m", "Dir": "child"}]}`,
		"main.tf": `
			resource "x_a" "first" {}
			resource "x_a" "second" {}
			locals { name = x_a.first.id }
			data "x_d" "found" { name = local.name }
			resource "terraform_data" "kept" { input = x_a.second.id }
			resource "x_b" "user" {
			  for_each = toset(x_a.second[*].id)
			  name     = data.x_d.found.name
			  key      = each.key
			  plain    = "text"
			  dynamic "rule" {
			    for_each = terraform_data.kept.output
			    content { port = rule.value }
			  }
			  lifecycle { ignore_changes = [tags["a"], rule[0].port, "name"] }
			}
			module "m" {
			  source     = "./child"
			  given      = x_a.first.id
			  depends_on = [x_a.second]
			}`,
		"more.tf.json":  `{"resource": {"x_b": {"late": {"name": "${module.m.made}", "lifecycle": {"ignore_changes": "all"}}}}}`,
		"child/main.tf": "\uFEFFresource \"x_c\" \"inner\" {\r\n name = var.given\r\n}\r\noutput \"made\" { value = x_c.inner.id }\r\n",
	} {
		clitest.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		clitest.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	read := outline.Read(dir, filepath.Join(dir, ".terraform"))
	for address, want := range map[string]string{
		"x_a.first":                     "[] map[] []",
		`x_b.user["a[0]\"]"]`:           "[x_a.first x_a.second] map[for_each:[x_a.second] key:[x_a.second] name:[x_a.first] rule:[x_a.second]] [tags.a rule.0.port name]",
		"x_b.late":                      "[module.m.x_c.inner] map[name:[module.m.x_c.inner]] []",
		`module.m["key"].x_c.inner[12]`: "[x_a.first x_a.second] map[name:[x_a.first]] []",
	} {
		r, found := read[outline.BlockOf(address)]
		if got := fmt.Sprint(r.Needs, r.NeedsOf, r.Ignored); !found || got != want {
			t.Errorf("%s:\n got %s\nwant %s", address, got, want)
		}
	}
	if ignored := read["x_b.late"].Ignored; len(ignored) != 1 || len(read) != 5 {
		t.Errorf("want all ignored in one of 5 resources, got %v in %d", ignored, len(read))
	}
}
