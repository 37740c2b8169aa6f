package bridge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
)

func (k *shelter) stack(t *testing.T) *clitest.Stack {
	t.Helper()
	stack := clitest.New(t)
	stack.Attach("shelter", func() (pulumirpc.ResourceProviderServer, error) { return bridge.New(k.pkg()), nil })
	return stack
}

func (k *shelter) wantDiary(t *testing.T, want string) {
	t.Helper()
	if got := k.takeDiary(); got != want {
		t.Errorf("the provider did\n%s\nwant\n%s", got, want)
	}
}

func wantShelterMessage(t *testing.T, result pulumicli.Result, severity, text string) {
	t.Helper()
	if !slices.ContainsFunc(result.Diagnostics, func(d pulumicli.Diagnostic) bool {
		return d.Severity == severity && d.URN.Name() == "rex" && strings.Contains(d.Message, text)
	}) {
		t.Errorf("no %s about rex says %q:\n%s", severity, text, result.Output)
	}
}

func shelterProgram(properties, options string) string {
	return "resources:\n  rex:\n    type: shelter:Dog\n    properties: {givenName: rex, " + properties + "}\n    options: {" + options + "}\n"
}

func TestNoSecretIsEverReadable(t *testing.T) {
	t.Parallel()
	k := new(shelter)
	stack := k.stack(t)
	stack.KeepSecret(shelterChip, "finding-in-a-computed-list", "marked-by-the-user", "sensitive-pin", "write-only-password",
		"under-the-bed", "behind-the-sofa", "key-of-a-secret-map", "value-of-a-secret-map", "sensitive-setting")
	program := func(version, more string) string {
		return shelterProgram(strings.ReplaceAll(
			`note: {fn::secret: marked-by-the-user-V}, pinCode: sensitive-pin-V, passwordWo: write-only-password-V, `+
				`tags: {fn::secret: {key-of-a-secret-map-V: value-of-a-secret-map-V}}, `, "V", version)+more, "provider: '${home}'") +
			"  home: {type: 'pulumi:providers:shelter', properties: {apiToken: sensitive-setting-" + version + "}}\n"
	}
	const ball, bone = "{toyKind: ball, hidingPlace: under-the-bed}", "{toyKind: bone, hidingPlace: behind-the-sofa}"

	stack.WriteProgram(program("1", "toys: ["+ball+", "+bone+"]"))
	created := stack.Run("up", "--diff", "--debug")
	k.wantDiary(t, "create rex with sensitive-setting-1[] 0 in 7m0s; password write-only-password-1")
	wantShelterMessage(t, created, "debug", "writing")
	if !strings.Contains(stack.State().JSON, "vet-in-the-clear") {
		t.Error("a sensitive field's sibling is hidden too")
	}

	stack.WriteProgram(program("1", "toys: ["+bone+", "+ball+"]"))
	stack.Run("up", "--diff", "--refresh", "--skip-preview", "--expect-no-changes")
	k.takeDiary()

	stack.WriteProgram(program("2", "toys: ["+bone+"]"))
	stack.WantChanges(stack.Run("up", "--diff", "--debug"), map[string]string{"rex": "update", "home": "update"})
	k.wantDiary(t, "update rex with sensitive-setting-2[] 0 in 7m0s; password write-only-password-2")
	if outputs := fmt.Sprint(stack.StateWithSecrets().Resources["rex"].Outputs); strings.Contains(outputs, "write-only") {
		t.Errorf("the write-only password is an output: %s", outputs)
	}

	stack.WriteProgram(program("3", "mood: bites"))
	wantShelterMessage(t, stack.Fail("up", "--diff", "--skip-preview"), "error", "refused [secret], [secret], map[[secret]:[secret]]")
	stack.Run("destroy", "--diff", "--skip-preview")
}

func TestAValueThatBecomesSecretIsHiddenWithoutCallingTheProvider(t *testing.T) {
	t.Parallel()
	k := new(shelter)
	stack := k.stack(t)
	program := func(note, tag, host string) string {
		return shelterProgram("note: "+note+", tags: {a: "+tag+"}", "provider: '${home}', replaceOnChanges: ['*']") +
			"  home: {type: 'pulumi:providers:shelter', properties: {proxy: {hostName: " + host + "}}}\n"
	}
	stack.Up(program("at-first-plain", "nested-and-plain", "a-plain-setting"))
	k.takeDiary()

	hidden := stack.Up(program("{fn::secret: at-first-plain}", "{fn::secret: nested-and-plain}", "{fn::secret: a-plain-setting}"))
	stack.WantChanges(hidden, map[string]string{"rex": "update", "home": "update"})
	wantShelterMessage(t, hidden, "info", "only the secrecy of note, poster, tags changes")
	k.wantDiary(t, "")
	stack.KeepSecret("at-first-plain", "nested-and-plain", "a-plain-setting")
	stack.WantChanges(stack.Run("preview", "--diff"), nil)
}

func TestOptionsAndMessagesPassBetweenTheEngineAndTheProvider(t *testing.T) {
	t.Parallel()
	k := new(shelter)
	stack := k.stack(t)
	const options = "customTimeouts: {create: 1h, update: 4h, delete: 2h}, ignoreChanges: [mood, colar.neckSize]"
	const settings = "config: {'shelter:maxTries': {value: 3}, 'shelter:proxy': {value: {hostName: gate}}}\n"

	created := stack.Up(settings + shelterProgram("oldName: a, mood: calm", options))
	k.wantDiary(t, "create rex with [map[host_name:gate]] 3 in 1h0m0s")
	wantShelterMessage(t, created, "warning", "oldName: Argument is deprecated: use givenName")
	wantShelterMessage(t, created, "warning", "givenName: dogs bark: even with [secret]")
	wantShelterMessage(t, created, "warning", "the chip is [secret]")
	wantShelterMessage(t, created, "warning", "the first try failed")
	if strings.Contains(created.Output, "writing") || strings.Contains(created.Output, "error") {
		t.Errorf("a run that succeeded shows debug lines or errors:\n%s", created.Output)
	}

	updated := stack.Up(settings + shelterProgram("ageYears: 2, mood: bites", options))
	wantShelterMessage(t, updated, "warning", `the ignoreChanges path "colar.neckSize" matches nothing: there is no property "colar"; did you mean "collar"?`)
	k.wantDiary(t, "update rex with [map[host_name:gate]] 3 in 4h0m0s")

	stack.Run("destroy", "--skip-preview")
	k.wantDiary(t, "delete rex in 2h0m0s")
}

func TestGetReadsAnObjectByItsLookupValuesAndNeverChangesIt(t *testing.T) {
	t.Parallel()
	k := new(shelter)
	stack := k.stack(t)
	stack.KeepSecret(shelterChip)
	stack.Up("resources:\n  rex: {type: shelter:Dog, get: {id: rex, state: {mood: calm}}}\noutputs: {name: '${rex.givenName}'}\n")
	k.wantDiary(t, `read rex, mood "calm"`)
	if name := stack.State().Outputs["name"]; name != "rex" {
		t.Errorf("the name is %v", name)
	}
	stack.Run("refresh", "--skip-preview", "--expect-no-changes")
	k.takeDiary()
	stack.Run("destroy", "--skip-preview")
	k.wantDiary(t, "")
}

func TestOnlyTheEnginesFirstEventOfAnImportShowsAnUnmarkedNestedSecret(t *testing.T) {
	t.Parallel()
	stack := new(shelter).stack(t)
	stack.KeepSecret("sensitive-pin", "behind-the-sofa")
	imported := stack.Up(shelterProgram("pinCode: sensitive-pin, toys: [{toyKind: ball, hidingPlace: under-the-bed}, "+
		"{toyKind: bone, hidingPlace: {fn::secret: behind-the-sofa}}]", "import: rex"), "--diff")
	if strings.Count(imported.Events, "under-the-bed") != 1 || strings.Contains(imported.Output+stack.State().JSON, "under-the-bed") {
		t.Errorf("docs/operating.md no longer says where it is readable:\n%s\n%s", imported.Output, imported.Events)
	}
}

func TestAProviderWhoseSettingsAreUnknownCanBePreviewed(t *testing.T) {
	t.Parallel()
	k := new(shelter)
	stack := k.stack(t)
	stack.WriteProgram(shelterProgram("note: hello", "") + `  second: {type: "pulumi:providers:shelter", properties: {proxy: {hostName: "${rex.poster}"}}}
  fido: {type: shelter:Dog, properties: {givenName: fido}, options: {provider: "${second}"}}
`)
	stack.Run("up")
	k.wantDiary(t, "create rex with [] 0 in 7m0s; create fido with [map[host_name:<p>hello</p>]] 0 in 7m0s")
}
