package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/roundtrip"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

const passwordAndKeeper = `
resource "random_password" "admin" {
  length = 24
}
resource "random_id" "label" {
  byte_length = 4
  keepers     = { password = random_password.admin.result, note = "$${not a reference} \"quoted\"\n%%{ line" }
}
resource "random_pet" "spoiled" {}
resource "random_pet" "null" {}
` + hardTexts

// hardTexts are such as YAML, HCL or a generator could take for something else.
const hardTexts = `
resource "random_id" "hard" {
  for_each    = toset(["$${a} $$ \"b\""])
  byte_length = 4
  keepers = { for text in [
    "null", "~", "True", "2024-01-02", "2024-01-02T03:04:05Z", "0x10", "1e50", "010", "<<", "$$", "$${x}", "%%{x}", "a: b", "# c",
    " d\n", "\te\r\n", "\"f\"", "g\\", "'", "planbridge-kept:keepers", "\u00e9\u2028",
  ] : text => text }
}
`

func (r trip) files() (names []string) {
	entries, err := os.ReadDir(r.Dir)
	clitest.Check(r.t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestABadStateChangesNothing(t *testing.T) {
	t.Parallel()
	r := newTrip(t, toolchain.Terraform)
	state := string(r.apply(passwordAndKeeper))
	r.KeepSecret(attribute(t, []byte(state), "random_password.admin", "result"))
	files, project := strings.Join(r.files(), " "), string(read(t, filepath.Join(r.Dir, "Pulumi.yaml")))
	for text, want := range map[string]string{
		state[:len(state)/2]: "terraform.tfstate: it is damaged: its JSON is cut short",
		strings.Replace(state, `"schema_version": 3`, `"schema_version": 99`, 1): "random_password.admin: random:index/password:Password: the state was written by a newer provider",
		strings.Replace(state, `"byte_length": 4`, `"byte_length": ["four"]`, 1): "random:index/id:Id: its attribute byte_length does not fit",
		strings.ReplaceAll(state, `"random_pet"`, `"random_dog"`):                "random_dog.spoiled: package random: there is no resource type random_dog",
		strings.ReplaceAll(state, `hashicorp/random`, `acme/dice`):               "there is no version for it in .terraform.lock.hcl",
	} {
		clitest.Check(t, r.folder.Write("terraform.tfstate", text))
		clitest.WantText(t, r.Fail("import", "--from", "planbridge", r.folder.StatePath()).Output, want)
	}
	clitest.Check(t, r.folder.Write("terraform.tfstate", state))
	r.Env = append(r.Env, "PULUMI_SKIP_CONFIRMATIONS=false")
	clitest.WantText(t, r.Run("import", "--from", "planbridge", r.folder.StatePath(), "--preview-only", "--generate-code=false").Output, "5 to import")
	if now := strings.Join(r.files(), " "); now != files || project != string(read(t, filepath.Join(r.Dir, "Pulumi.yaml"))) || len(r.State().Resources) > 0 {
		t.Errorf("the project had %s, and has %s; the stack has %d resources", files, now, len(r.State().Resources))
	}

	t.Log("an import that is not confirmed leaves no program, which would create everything again")
	unconfirmed, err := roundtrip.ImportWithProgram(r.Stack.Stack, r.folder.StatePath())
	if clitest.WantText(t, unconfirmed.Output, "Did not write Main.yaml, as the stack does not have"); err == nil || slices.Contains(r.files(), roundtrip.Program) {
		t.Errorf("the project has %s: %v", r.files(), err)
	}

	r.Env = r.Env[:len(r.Env)-1]
	t.Log("an import that the engine fails leaves no file with the secrets")
	r.Up(string(read(t, filepath.Join(r.Dir, "Pulumi.yaml"))) + "\nresources:\n  spoiled: {type: random:Pet}\n")
	files = strings.Join(r.files(), " ")
	clitest.WantText(t, r.Fail("import", "--from", "planbridge", r.folder.StatePath()).Output, "already exists", "Removed pulumi-import-")
	shadowing, _ := roundtrip.ImportWithProgram(r.Stack.Stack, r.folder.StatePath())
	clitest.WantText(t, shadowing.Output, "Pulumi would run Main.yaml in place of the project's file")
	if now := strings.Join(r.files(), " "); now != files {
		t.Errorf("the project had %s, and has %s", files, now)
	}
}

const encryption = `
terraform {
  encryption {
    key_provider "pbkdf2" "key" {
      passphrase = "a passphrase for tests"
      iterations = 200000
    }
    method "aes_gcm" "sealed" { keys = key_provider.pbkdf2.key }
    method "unencrypted" "plain" {}
    state {
      method = method.aes_gcm.sealed
      fallback { method = method.unencrypted.plain }
    }
  }
}
`

// The engine writes the program here.
func TestOpenTofusStateMovesThroughAPipe(t *testing.T) {
	t.Parallel()
	r := newTrip(t, toolchain.Tofu)
	r.apply(passwordAndKeeper + encryption)
	clitest.WantText(t, r.Fail("import", "--from", "planbridge", r.folder.StatePath()).Output, "it is encrypted; pipe in the output of `tofu state pull`")
	r.terraform("taint", "random_pet.spoiled")
	before := r.terraform("state", "pull")
	password := attribute(t, []byte(before), "random_password.admin", "result")
	r.KeepSecret(password)
	// PowerShell would pipe it so.
	piped, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(before, "\n", "\r\n"))
	clitest.Check(t, err)
	cmd := r.Command(clitest.Tool(t, toolchain.Pulumi), "import", "--from", "planbridge", "-", "--protect=false", "--", "--terraform-dir", r.folder.Dir)
	cmd.Stdin = strings.NewReader(piped)
	out, err := cmd.CombinedOutput()
	_, program, printed := strings.Cut(string(out), "\nresources:\n")
	if err != nil || !printed || strings.Contains(string(out), password) {
		t.Fatalf("%v\n%s", err, out)
	}
	clitest.WantText(t, string(out), "random_id.label needs random_password.admin", "random_pet.spoiled: it is tainted", "random_id.label: keepers")
	clitest.Check(t, os.WriteFile(filepath.Join(r.Dir, roundtrip.Program), []byte("resources:\n"+program), 0o600))
	r.WantChanges(r.Run("preview", "--diff"), map[string]string{"spoiled": clitest.DeleteFirst})
	r.wantBack([]byte(before))
	clitest.WantText(t, r.terraform("plan"), "random_pet.spoiled is tainted", "1 to add, 0 to change, 1 to destroy")
}
