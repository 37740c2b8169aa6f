package rollout_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

type outcome struct {
	Stdout, Stderr string
	Status         int
}

func runRollout(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(os.Args[0], append([]string{"rollout"}, args...)...)
	// The report is about both lifecycles, whatever the toggle says.
	cmd.Env = append(os.Environ(), releaseVariable+"=2-no-apply", toggle+"=0")
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func want[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestTheReportSaysWhatAPreviewDoesUnderEachLifecycle(t *testing.T) {
	t.Parallel()
	stack := petStack(t)
	stack.Up(`
resources:
  shop: {type: "pulumi:providers:pet", properties: {token: open-sesame, regions: [north]}}
  rex: {type: "pet:Dog", properties: {password: open-sesame, toys: [{kind: {fn::secret: hidden-ball}}]}, options: {provider: "${shop}"}}
  tom: {type: "pet:Cat", options: {dependsOn: ["${rex}"]}}
  tweety: {type: "pet:Bird", options: {dependsOn: ["${tom}"]}}
  polly: {type: "pet:Bird", options: {ignoreChanges: [size], dependsOn: ["${tweety}"]}}
  zazu: {type: "pet:Bird", options: {replaceOnChanges: ["*"], dependsOn: ["${polly}"]}}
  nemo: {type: "pet:Fish", properties: {foodWo: secret-flakes}, options: {dependsOn: ["${zazu}"]}}
`)
	export := stack.Run("stack", "export", "--show-secrets").Stdout
	path := filepath.Join(t.TempDir(), "stack.json")
	clitest.Check(t, os.WriteFile(path, []byte(export), 0o600))

	text := runRollout(t, "", path)
	want(t, text, outcome{Status: 1, Stderr: "error: 2 of 6 resources would be replaced or fail\n", Stdout: `CLASSIC  NEW      RESOURCE
same     same     pet:index/dog:Dog rex
replace  same     pet:index/cat:Cat tom
                    classic: indoor forces a replacement
update   update   pet:index/bird:Bird tweety
                    size changes
same     same     pet:index/bird:Bird polly
replace  replace  pet:index/bird:Bird zazu
                    size forces a replacement
                    size: the replaceOnChanges option lists it
-        same     pet:index/fish:Fish nemo

TYPE                 IN TERRAFORM  CLASSIC                      NEW                          RUNS ON
pet:index/bird:Bird  pet_bird      1 same, 1 update, 1 replace  1 same, 1 update, 1 replace  classic
pet:index/cat:Cat    pet_cat       1 replace                    1 same                       classic
pet:index/dog:Dog    pet_dog       1 same                       1 same                       new
pet:index/fish:Fish  pet_fish      -                            1 same                       new
`})

	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(export)
	clitest.Check(t, err)
	for _, saved := range []string{export, "\uFEFF" + strings.ReplaceAll(export, "\n", "\r\n"), utf16} {
		want(t, runRollout(t, saved), text)
	}

	type result struct{ Action string }
	var report struct {
		Resources []struct {
			URN          string
			Classic, New *result
		}
	}
	clitest.Check(t, json.Unmarshal([]byte(runRollout(t, export, "-", "--json").Stdout), &report))
	for _, value := range []string{"0", "1"} {
		stack.Env = []string{releaseVariable + "=2", toggle + "=" + value}
		reported := map[string]string{"shop": "same"}
		for _, r := range report.Resources {
			if value == "0" && r.Classic != nil {
				r.New = r.Classic
			}
			reported[r.URN[strings.LastIndex(r.URN, ":")+1:]] = strings.Replace(r.New.Action, "replace", clitest.DeleteFirst, 1)
		}
		want(t, reported, stack.Run("preview", "--show-sames").Ops())
	}

	encrypted := runRollout(t, stack.Run("stack", "export").Stdout)
	if encrypted.Status != 1 || !strings.Contains(encrypted.Stderr, "its secrets are encrypted; export the stack with `pulumi stack export --show-secrets`") {
		t.Errorf("an encrypted export gives %+v", encrypted)
	}
}

// exportOf returns an export with one provider and one resource, which has the given fields.
func exportOf(settings, kind, fields string) string {
	const prefix = "urn:pulumi:s::p::"
	token := "pet:index/" + strings.ToLower(kind) + ":" + kind
	return strings.ReplaceAll(`{"version":3,"deployment":{"resources":[
		{"urn":"`+prefix+`pulumi:providers:pet::default","id":"p","custom":true,"type":"pulumi:providers:pet","inputs":{`+settings+`}},
		{"urn":"`+prefix+`other:index:Thing::thing","custom":true,"type":"other:index:Thing","inputs":{"a":{"!","ciphertext":"x"}}},
		{"urn":"`+prefix+token+`::rex","id":"1","custom":true,"type":"`+token+`","provider":"`+prefix+`pulumi:providers:pet::default::p",
		 "outputs":{"id":"1","name":"rex-1","size":1,"chip":{"!","plaintext":"\"chip-1\""},"ranOn":"r"},`+fields+`}]}}`,
		`"!"`, `"`+prop.SignatureKey+`":"`+prop.Signature(prop.Secret(nil))+`"`)
}

func TestTheReportExplainsEachResult(t *testing.T) {
	t.Parallel()
	const named = `"inputs":{"name":"rex-1"}`
	for name, c := range map[string]struct {
		settings, kind, fields string
		status                 int
		lines                  []string
	}{
		"a generated name stays, and a default goes": {"", "Dog", `"inputs":{"name":"rex-1","size":5,"__defaults":["name","size"]}`, 0, []string{"same     same"}},
		"a name that is no longer generated": {"", "Fish", `"inputs":{"name":"rex-1","__defaults":["name"]}`, 1, []string{
			"name forces a replacement", "name: the old provider filled this in and this one does not; give the field an AutoName or Env override",
		}},
		"inputs that the other bridge took": {"", "Dog", `"inputs":{"size":1.5,"toys":{"kind":"ball"}}`, 1, []string{
			"error    error", "size: expected an integer, got a fraction; round the value", "got an object; put the value in a list",
		}},
		"a provider's error": {
			`"regions":"[\"north\"]","version":"0.9.0"`, "Dog", `"inputs":{"mood":"complain","password":{"!","plaintext":"\"open-sesame\""}}`, 1,
			[]string{"cannot use [secret] in [north]"},
		},
		"a secret that is stored readable": {"", "Dog", `"inputs":{"name":{"!","plaintext":"\"rex-1\""}},"replaceOnChanges":["*"]`, 0, []string{
			"update   update", "only its stored outputs change",
		}},
		"a provider that cannot be configured": {`"token":{"!","plaintext":"\"expired-token\""}`, "Dog", named, 1, []string{"provider pet: [secret] is refused"}},
		"a setting that is gone":               {`"tokn":"open-sesame"`, "Dog", named, 1, []string{"the settings of its provider, default, are refused", "tokn: unknown property"}},
		"a type that is gone":                  {"", "Dug", named, 1, []string{"-        error", "the package pet has no pet:index/dug:Dug"}},
		"a failed create of the other bridge":  {"", "Dog", named + `,"initErrors":["open-sesame"]`, 0, []string{"update   update", "its last create or update failed"}},
		"a tainted resource":                   {"", "Dog", named + `,"taint":true`, 1, []string{"the stack has it marked for replacement"}},
		"a get":                                {"", "Dog", named + `,"external":true`, 0, []string{"The stack has no resources of this provider."}},
		"a key that would act on a terminal":   {"", "Dog", `"inputs":{"name":"rex-1","\u001b[2J":1}`, 1, []string{`\x1b[2J`}},
	} {
		t.Run(name, func(t *testing.T) {
			got := runRollout(t, exportOf(c.settings, c.kind, c.fields))
			for _, line := range c.lines {
				if got.Status != c.status || !strings.Contains(got.Stdout, line) {
					t.Errorf("want status %d and %q, got status %d and\n%s%s", c.status, line, got.Status, got.Stdout, got.Stderr)
				}
			}
			if strings.Contains(got.Stdout+got.Stderr, "open-sesame") {
				t.Errorf("a secret is printed:\n%s%s", got.Stdout, got.Stderr)
			}
		})
	}
}

func TestTheJSONReportKeepsItsFormat(t *testing.T) {
	t.Parallel()
	var compact bytes.Buffer
	clitest.Check(t, json.Compact(&compact, []byte(runRollout(t, exportOf("", "Cat", `"inputs":{"name":"rex-1"}`), "--json").Stdout)))
	want(t, compact.String(), `{"resources":[{"urn":"urn:pulumi:s::p::pet:index/cat:Cat::rex","type":"pet:index/cat:Cat",`+
		`"classic":{"action":"replace","paths":["indoor"],"replacedBy":["indoor"]},"new":{"action":"same"}}],`+
		`"types":[{"type":"pet:index/cat:Cat","terraformType":"pet_cat","held":true,"classic":{"replace":1},"new":{"same":1}}]}`)
}

func TestAFileThatIsNoExportIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	for text, cause := range map[string]string{
		"\n":                                     "it is empty",
		"{\n  open-sesame\n}":                    "line 2 is not JSON",
		`{"version":3,"deployment":{"resources"`: "its JSON is cut short",
		`{"version":4,"resources":[]}`:           `it has no "deployment"`,
		`[]`:                                     `it has no "deployment"`,
		`{"version":3,"checkpoint":{}}`:          "it is a backend's own file",
		`{"version":9,"deployment":{}}`:          "its format has version 9, and 3 and 4 are known",
		`{"version":3,"deployment":{"resources":[{"inputs":"open-sesame"}]}}`: "a resource in it is malformed",
	} {
		want(t, runRollout(t, text), outcome{
			Status: 1, Stderr: "error: standard input: this is not the output of `pulumi stack export --show-secrets`: " + cause + "\n",
		})
	}
}
