package bridge

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
)

func autoNamedPackage(k *kennel) Package {
	named := kennelFields{"name": {Type: schema.TypeString, Required: true, ForceNew: true}, "size": kennelFixedText()}
	return Package{
		Upstream: k.provider(nil, map[string]kennelFields{
			"pet_dog": named, "pet_stray": {"name": kennelText()}, "pet_tag": {"label": kennelFixedText()},
			"pet_cat": {
				"name":        {Type: schema.TypeString, Optional: true, ForceNew: true, ConflictsWith: []string{"name_prefix"}},
				"name_prefix": kennelFixedText(),
			},
		}),
		AutoName: &override.AutoName{},
		Resources: map[string]override.Resource{
			"pet_stray": {Fields: map[string]override.Field{"name": {AutoName: &override.AutoName{Off: true}}}},
			"pet_tag": {Fields: map[string]override.Field{
				"label": {AutoName: &override.AutoName{MaxLength: 12, Separator: "_", Lowercase: true}},
			}},
		},
	}
}

func wantNameLike(t *testing.T, name any, pattern string) {
	t.Helper()
	if !regexp.MustCompile("^" + pattern + "$").MatchString(fmt.Sprint(name)) {
		t.Errorf("the name is %q, want %s", name, pattern)
	}
}

func TestAGeneratedNameLastsAsLongAsItsObject(t *testing.T) {
	t.Parallel()
	k := newKennel()
	stack := kennelStack(t, autoNamedPackage(k))
	program := func(properties string) string {
		return fmt.Sprintf(`
resources:
  rex: {type: "pet:Dog", properties: {%[1]s}}
  given: {type: "pet:Dog", properties: {name: Fido, %[1]s}}
  VeryLongName: {type: "pet:Tag"}
  stray: {type: "pet:Stray"}
  tom: {type: "pet:Cat", properties: {namePrefix: t}}
`, properties)
	}

	t.Log("a saved plan holds the names")
	plan := filepath.Join(t.TempDir(), "plan.json")
	stack.Env = []string{"PULUMI_EXPERIMENTAL=true"}
	stack.WriteProgram(program("size: s"))
	stack.Run("preview", "--save-plan", plan)
	stack.Run("up", "--skip-preview", "--plan", plan)
	stack.Env = nil
	first := k.object(stack, "rex")["name"]
	wantNameLike(t, first, "rex-[0-9a-f]{7}")
	wantNameLike(t, k.object(stack, "VeryLongName")["label"], "very_[0-9a-f]{7}")
	wantFromKennel(t, "the other names", []any{k.object(stack, "given")["name"], k.object(stack, "stray")["name"], k.object(stack, "tom")["name"]},
		[]any{"Fido", nil, nil})

	stack.WantChanges(stack.Up(program("size: s, note: fed")), map[string]string{"rex": "update", "given": "update"})
	wantFromKennel(t, "the name after an update", k.object(stack, "rex")["name"], first)

	stack.WantChanges(stack.Up(program("size: m")), map[string]string{"rex": clitest.CreateFirst, "given": clitest.DeleteFirst})
	second := k.object(stack, "rex")["name"]
	if wantNameLike(t, second, "rex-[0-9a-f]{7}"); second == first {
		t.Errorf("the replacement has the old name, %s", first)
	}
}

func TestGeneratedNamesFollowTheEnginesSettings(t *testing.T) {
	t.Parallel()
	k := newKennel()
	stack := kennelStack(t, autoNamedPackage(k))
	program := func(settings, resources string) string {
		return "config:\n  pulumi:autonaming: {value: " + settings + "}\nresources:\n" + resources
	}
	const patterns = `{pattern: "${stack}-${name}", providers: {pet: {resources: {"pet:index/cat:Cat": {mode: verbatim}}}}}`
	resources := `
  rex: {type: "pet:Dog", properties: {size: %[1]s}}
  tom: {type: "pet:Cat"}
  TooLongForThePattern: {type: "pet:Tag"}
`
	stack.Up(program(patterns, fmt.Sprintf(resources, "s")))
	wantFromKennel(t, "the names", []any{k.object(stack, "rex")["name"], k.object(stack, "tom")["name"]}, []any{"test-rex", "tom"})
	wantNameLike(t, k.object(stack, "TooLongForThePattern")["label"], "tool_[0-9a-f]{7}")

	t.Log("a name with no random part is free only once the old object is gone")
	stack.WantChanges(stack.Up(program(patterns, fmt.Sprintf(resources, "m"))), map[string]string{"rex": clitest.DeleteFirst})

	for settings, want := range map[string]string{
		`{mode: disabled}`: "label: automatic naming is disabled",
		`{pattern: "${name}-of-${stack}", enforce: true}`: `label: the autonaming settings give "another-of-test", which is longer than 12`,
	} {
		stack.WriteProgram(program(settings, `  another: {type: "pet:Tag"}`))
		if out := stack.Fail("preview").Output; !strings.Contains(out, want) {
			t.Errorf("want %s in\n%s", want, out)
		}
	}
}

func TestTurningAutoNameOnReplacesNothing(t *testing.T) {
	t.Parallel()
	k := newKennel()
	pkg := autoNamedPackage(k)
	stack := kennelStack(t, Package{Upstream: pkg.Upstream})
	const program = `resources: {tom: {type: "pet:Cat", properties: {note: fed}}, bare: {type: "pet:Cat"}}`
	stack.Up(program)
	serveKennel(stack, pkg)
	stack.WantChanges(stack.Up(program), nil)
}
