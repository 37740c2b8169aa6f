package bridge

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// wantCommand runs the executable's command line, and returns what it printed.
func wantCommand(t *testing.T, pkg Package, args []string, status int, texts ...string) string {
	t.Helper()
	var out strings.Builder
	pkg.Name, pkg.Version = "pet", "1.2.3"
	if got := runCommandLine(pkg, args, &out, &out); got != status {
		t.Fatalf("%q exits with %d, want %d:\n%s", args, got, status, &out)
	}
	for _, text := range texts {
		if !strings.Contains(out.String(), text) {
			t.Errorf("%q does not print %s:\n%s", args, text, &out)
		}
	}
	return out.String()
}

func readSaved(t *testing.T, file string) string {
	t.Helper()
	content, err := os.ReadFile(file)
	clitest.Check(t, err)
	return string(content)
}

func lockOf(t *testing.T, pkg Package) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "lock")
	wantCommand(t, pkg, []string{"lock", "--file", file}, 0)
	return readSaved(t, file)
}

func dogPackage(fields kennelFields) Package {
	return Package{Upstream: newKennel().provider(nil, map[string]kennelFields{"pet_dog": fields})}
}

func TestTheCommandLineExplainsItself(t *testing.T) {
	for line, want := range map[string]struct {
		status int
		text   string
	}{
		"--help":                {0, "  lock       Record"},
		"--version":             {0, "1.2.3\n"},
		"lock --help":           {0, "-check"},
		"shema":                 {2, `did you mean "schema"?`},
		"schema extra":          {2, "expected pulumi-resource-pet schema"},
		"docs":                  {2, "FOLDER"},
		"lock --chek":           {2, "-chek"},
		"lock --check --from x": {2, "not both"},
		"lock --check":          {1, "there is no lock to check"},
		"lock --check --file x": {1, "open x"},
		"docs nowhere":          {1, "the folder nowhere"},
	} {
		wantCommand(t, dogPackage(nil), strings.Fields(line), want.status, want.text)
	}
}

func TestLockCheckFailsOnlyForWhatBreaksPrograms(t *testing.T) {
	t.Chdir(t.TempDir())
	check, collar := []string{"lock", "--check"}, kennelFields{"size": kennelText()}
	wantCommand(t, dogPackage(kennelFields{"collar": kennelBlocks(1, collar), "old": kennelText()}), []string{"lock"}, 0, "Package.Lock")
	saved := readSaved(t, defaultLockFile)

	next := dogPackage(kennelFields{"collar": kennelBlocks(0, collar), "old": kennelText(), "age": kennelText()})
	wantCommand(t, next, check, 1, "collar is now named collars")
	next.Lock = saved
	wantCommand(t, next, check, 0, "resource pet_dog: age", "Nothing breaks.")

	next.Upstream = dogPackage(kennelFields{"collar": kennelBlocks(0, collar)}).Upstream
	wantCommand(t, next, check, 1, "resource pet_dog: old is gone")
	wantFromKennel(t, "the lock after checks", readSaved(t, defaultLockFile), saved)
	wantCommand(t, next, []string{"lock"}, 0, "old is gone")
	wantCommand(t, next, check, 0)
}

func TestLockRunsTheSDKsOwnChecks(t *testing.T) {
	t.Chdir(t.TempDir())
	invalid := dogPackage(kennelFields{"age": {Type: schema.TypeInt, Required: true, Optional: true}})
	wantCommand(t, invalid, []string{"lock"}, 1, "InternalValidate", "age")
}

func TestALockIsSeededFromThePeersSchema(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Check(t, os.WriteFile("schema.json", []byte("\ufeff"+`{"name": "pet", "resources": {
		"pet:index/dog:Dog": {"deprecationMessage": "pet.index/dog.Dog has been deprecated in favor of pet.canine/hound.Hound"},
		"pet:canine/hound:Hound": {"aliases": [{"type": "pet:index/pup:Pup"}], "inputProperties": {
		"note": {"type": "string", "secret": true}, "toy": {"type": "string"}, "gone": {"type": "string"}}}}}`), 0o644))
	pkg := dogPackage(kennelFields{"toy": {Type: schema.TypeList, Optional: true, Elem: kennelElement}})
	wantCommand(t, pkg, []string{"lock", "--from", "schema.json"}, 0, "a lock cannot hold them. Below each is its mend:\n  pet:canine/hound:Hound: gone is gone")
	pkg.Lock = readSaved(t, defaultLockFile)
	wantCommand(t, pkg, []string{"schema"}, 0, `"pet:canine/hound:Hound"`, `"toy"`)
}

func TestTheSchemaHasTheGatheredDocsAndTheAuthorsSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Check(t, os.MkdirAll("docs/resources", 0o755))
	clitest.Check(t, os.WriteFile("docs/resources/dog.md", []byte("# pet_dog\n\nA friend.\n\n## Argument Reference\n\n* `note` - (Optional) A remark.\n"), 0o644))
	pkg := dogPackage(kennelFields{"age": kennelText()})
	wantCommand(t, pkg, []string{"docs", "docs", "--file", "out.json"}, 0, "1 of 2 inputs")
	pkg.Docs = readSaved(t, "out.json")
	pkg.About = About{
		PluginDownloadURL: "https://example.com/plugins",
		Language:          map[string]json.RawMessage{"nodejs": []byte(`{"packageName": "@acme/pet"}`)},
	}
	out := wantCommand(t, pkg, []string{"schema"}, 0, `"A friend."`, `"A remark."`, `"https://example.com/plugins"`, `"@acme/pet"`, `"version": "1.2.3"`)
	if !json.Valid([]byte(out)) {
		t.Errorf("not JSON:\n%s", out)
	}
}

func TestTheDocsCommandSaysWhatItCouldNotUse(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Check(t, os.MkdirAll("website/docs/r", 0o755))
	clitest.Check(t, os.WriteFile("website/docs/r/hound.md", []byte("Has a `coat_color`.\n\n```hcl\nresource \"pet_dog\" \"rex\" {}\n```\n"), 0o644))
	pkg := dogPackage(kennelFields{"coat_color": kennelText()})
	wantCommand(t, pkg, []string{"docs", "docs"}, 1, "the folder docs: no such file or directory; did you mean website/docs?")
	wantCommand(t, pkg, []string{"docs", "website/docs"}, 1, "it has no page for any of the provider's types")

	pkg.Resources = map[string]override.Resource{"pet_dog": {DocsPage: "r/hound.md"}}
	wantCommand(t, pkg, []string{"docs", "website/docs", "--converter", "./absent"}, 1, "the converter ./absent: ", "go install")
	wantCommand(t, pkg, []string{"docs", "website/docs", "--index", "website/docs/r/hound.md"}, 1, "did not write")
	for range 2 {
		wantCommand(t, pkg, []string{"docs", "website/docs", "--index", "docs/_index.md"}, 0, "0 of 1 examples", "add --converter")
	}
	if index := readSaved(t, "docs/_index.md"); !strings.Contains(index, "npm install @pulumi/pet") {
		t.Errorf("the index is\n%s", index)
	}
	wantCommand(t, pkg, []string{"schema", "--docs", "planbridge.docs.json", "--for", "csharp"}, 0, "\"Has a `CoatColor`.\"")
	wantCommand(t, pkg, []string{"schema", "--for", "go"}, 2, "--for takes csharp or java")
}

func mistakenPackage() Package {
	return Package{
		Upstream: newKennel().provider(nil, map[string]kennelFields{"pet_dog": {"chip": kennelText()}, "pet_cat": nil, "pet_fish": nil}),
		Resources: map[string]override.Resource{
			"pet_dog": {Fields: map[string]override.Field{"chop": {Secret: override.Yes}}},
			"pet_cat": {IDFrom: []string{"nose"}},
		},
	}
}

var overrideMistakes = []string{
	`Resources["pet_cat"].IDFrom: there is no attribute "nose"; did you mean "note"?`,
	`Resources["pet_dog"].Fields["chop"]: there is no such attribute; did you mean "chip"?`,
}

func checkEmptyPet(t *testing.T, pkg Package, token string) error {
	pkg.Name = "pet"
	server := New(pkg)
	defer server.Close()
	_, err := server.Check(t.Context(), &pulumirpc.CheckRequest{Urn: "urn:pulumi:s::p::" + token + "::name"})
	return err
}

func TestEveryMistakeIsReportedOnceOneMatters(t *testing.T) {
	wantCommand(t, mistakenPackage(), []string{"schema"}, 1, overrideMistakes...)
	err := checkEmptyPet(t, mistakenPackage(), "pet:index/dog:Dog")
	if err == nil || !strings.Contains(err.Error(), strings.Join(overrideMistakes, "\n  ")) {
		t.Errorf("got %v", err)
	}
}

func TestTheFirstCheckReadsOnlyItsOwnType(t *testing.T) {
	pkg := dogPackage(nil)
	pkg.Lock, pkg.Docs = lockOf(t, pkg)+"[resource pet_cat pet:index/cat:Cat]\nnot read yet\n", "not read yet"
	pkg.AutoName = &override.AutoName{}
	pkg.Resources = map[string]override.Resource{"pet_cat": {Fields: map[string]override.Field{"note": {Name: "remark"}}}}
	pkg.Upstream = sdkv2.New(func() *schema.Provider {
		return &schema.Provider{ResourcesMap: map[string]*schema.Resource{
			"pet_dog": newKennel().resource(nil),
			"pet_cat": {SchemaFunc: func() kennelFields { t.Error("the cat's schema is read"); return nil }},
		}}
	})
	clitest.Check(t, checkEmptyPet(t, pkg, "pet:index/dog:Dog"))
}

func TestAPackageNeedsANameAndASemanticVersion(t *testing.T) {
	for want, pkg := range map[string]Package{`Name is ""`: {}, `Version is "latest"`: {Name: "pet", Version: "latest"}} {
		pkg.Upstream = dogPackage(nil).Upstream
		var out strings.Builder
		if runCommandLine(pkg, []string{"schema"}, &out, &out) != 1 || !strings.Contains(out.String(), want) {
			t.Errorf("want %s in %s", want, &out)
		}
	}
}

func TestOnlyTheTerraformMappingIsServed(t *testing.T) {
	pkg := dogPackage(nil)
	pkg.Name = "animals"
	server := New(pkg)
	defer server.Close()
	for key, want := range map[string][]string{"terraform": {"pet"}, "other": nil} {
		names, err := server.GetMappings(t.Context(), &pulumirpc.GetMappingsRequest{Key: key})
		clitest.Check(t, err)
		wantFromKennel(t, "the providers for "+key, names.GetProviders(), want)
		for _, provider := range []string{"", "pet", "other"} {
			resp, err := server.GetMapping(t.Context(), &pulumirpc.GetMappingRequest{Key: key, Provider: provider})
			clitest.Check(t, err)
			if served := len(resp.GetData()) > 0; served != (want != nil && provider != "other") {
				t.Errorf("the key %q and the provider %q get %s", key, provider, resp.GetData())
			}
		}
	}
}

func TestAnotherPackagesLockIsRefused(t *testing.T) {
	pkg := dogPackage(nil)
	pkg.Lock = strings.ReplaceAll(lockOf(t, pkg), " pet:", " zoo:")
	wantCommand(t, pkg, []string{"schema"}, 1, "line 6 of the lock: zoo:index/dog:Dog is not a token of the package pet")
}
