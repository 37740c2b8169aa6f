package bridge

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

func TestOverridesSpellWhatProgramsWrite(t *testing.T) {
	t.Setenv("PET_TEST_AGE", "7")
	t.Setenv("PET_TEST_TOWN", "Ghent")
	k := newKennel()
	upstream := sdkv2.New(func() *schema.Provider {
		return &schema.Provider{
			Schema: kennelFields{"home_town": {Type: schema.TypeString, Required: true}, "pass_word": kennelText()},
			ConfigureContextFunc: func(_ context.Context, d *schema.ResourceData) (any, diag.Diagnostics) {
				return d.Get("home_town"), nil
			},
			ResourcesMap: map[string]*schema.Resource{
				"old_zoo_dog": k.resource(kennelFields{
					"nick_name": kennelText(), "chip": kennelText(), "age": {Type: schema.TypeInt, Required: true},
					"breed":  {Type: schema.TypeString, Optional: true, Sensitive: true},
					"bowl":   kennelBlocks(0, kennelFields{"size": kennelText()}),
					"collar": kennelBlocks(1, kennelFields{"pin_code": kennelText()}),
				}),
				"old_zoo_vet_visit": k.resource(kennelFields{"day": kennelText(), "room": {Type: schema.TypeInt, Optional: true}}),
				"old_zoo_tag": k.resource(kennelFields{
					"urn": kennelText(), "rule": kennelBlocks(0, kennelFields{"a": kennelText()}), "rules": kennelText(),
				}),
				"old_zoo_wolf": k.resource(nil),
			},
			DataSourcesMap: map[string]*schema.Resource{"old_zoo_town": {
				Schema: kennelFields{"town_name": {Type: schema.TypeString, Computed: true}},
				ReadContext: func(_ context.Context, d *schema.ResourceData, town any) diag.Diagnostics {
					d.SetId("town")
					return diag.FromErr(d.Set("town_name", town))
				},
			}},
		}
	})
	stack := kennelStack(t, Package{
		Upstream: upstream, Prefix: "old_zoo", Modules: map[string]string{"old_zoo_vet_": "vet"},
		Config: map[string]override.Field{"home_town": {Env: []string{"PET_TEST_TOWN"}}, "pass_word": {Name: "password", Secret: override.Yes}},
		Resources: map[string]override.Resource{
			"old_zoo_dog": {Token: "pet:index/hound:Hound", Fields: map[string]override.Field{
				"nick_name": {Name: "calledBy"}, "chip": {Secret: override.Yes}, "breed": {Secret: override.No},
				"age":  {Env: []string{"PET_TEST_UNSET", "PET_TEST_AGE"}},
				"bowl": {Flatten: override.Yes, TypeName: "Dish"}, "collar": {Flatten: override.No},
				"collar.pin_code": {Name: "pin", Secret: override.Yes},
			}},
			"old_zoo_vet_visit": {IDFrom: []string{"day", "room"}},
			"old_zoo_wolf":      {Omit: true},
		},
		DataSources: map[string]override.Function{
			"old_zoo_town": {Token: "pet:index/whereAmI:whereAmI", Fields: map[string]override.Field{"town_name": {Name: "town"}}},
		},
	})
	stack.KeepSecret("chip-4711", "pin-4712", "open-sesame")
	const program = `
variables:
  here: {fn::invoke: {function: "pet:index:whereAmI", return: town}}
resources:
  home: {type: "pulumi:providers:pet", properties: {password: open-sesame}}
  rex:
    type: pet:Hound
    properties: {calledBy: Rex, chip: chip-4711, breed: pug, bowl: {size: big}, collars: [{pin: pin-4712}], note: "${here}"}
  visit: {type: "pet:vet:Visit", properties: {day: monday, room: 4, note: %s}, options: {provider: "${home}"}}
  tag: {type: "pet:Tag", properties: {petUrn: own, rule: [{a: b}], rules: text}}
`
	stack.Up(fmt.Sprintf(program, "first"))
	wantFromKennel(t, "the dog", k.object(stack, "rex"), map[string]any{
		"nick_name": "Rex", "chip": "chip-4711", "breed": "pug", "age": 7, "note": "Ghent",
		"bowl": []any{map[string]any{"size": "big"}}, "collar": []any{map[string]any{"pin_code": "pin-4712"}},
	})
	wantFromKennel(t, "the tag", k.object(stack, "tag"), map[string]any{"urn": "own", "rule": []any{map[string]any{"a": "b"}}, "rules": "text"})
	state := stack.State().Resources
	_, chipIsSecret := pulumicli.Secret(state["rex"].Outputs["chip"])
	wantFromKennel(t, "the state", []any{state["rex"].Outputs["breed"], state["rex"].Outputs["bowl"], chipIsSecret, state["visit"].ID},
		[]any{"pug", map[string]any{"size": "big"}, true, "monday/4"})

	t.Log("the provider still gets its own ID, and nothing else changes")
	stack.WantChanges(stack.Up(fmt.Sprintf(program, "second")), map[string]string{"visit": "update"})
	wantFromKennel(t, "the number of objects", len(k.objects), 3)

	stack.WriteProgram(`resources: {wolf: {type: "pet:Wolf"}}`)
	if out := stack.Fail("preview").Output; !strings.Contains(out, "pet:Wolf") {
		t.Errorf("an omitted type is not refused by its name:\n%s", out)
	}
}

func TestOverridesChooseWhenAndHowToReplace(t *testing.T) {
	t.Parallel()
	k, fields := newKennel(), kennelFields{"size": kennelFixedText()}
	pkg := Package{
		Upstream: k.provider(kennelFields{"region": kennelText(), "user": kennelText()},
			map[string]kennelFields{"pet_plain": fields, "pet_eager": fields, "pet_wary": fields}),
		Config:    map[string]override.Field{"region": {ReplacesResources: true}},
		Resources: map[string]override.Resource{"pet_eager": {CreateFirst: override.Yes}, "pet_wary": {CreateFirst: override.No}},
	}
	stack := kennelStack(t, pkg)
	up := func(size, settings string) pulumicli.Result {
		return stack.Up(fmt.Sprintf(`
resources:
  plain: {type: "pet:Plain", properties: {size: %[1]s}}
  eager: {type: "pet:Eager", properties: {size: %[1]s}}
  wary: {type: "pet:Wary", properties: {size: %[1]s}}
  own: {type: "pet:Eager", properties: {size: %[1]s}, options: {deleteBeforeReplace: true}}
  home: {type: "pulumi:providers:pet", properties: {%[2]s}}
  local: {type: "pet:Plain", options: {provider: "${home}"}}
`, size, settings))
	}
	const deleteFirst, createFirst = clitest.DeleteFirst, clitest.CreateFirst
	up("s", "region: north, user: ada")
	stack.WantChanges(up("m", "region: north, user: bob"),
		map[string]string{"plain": deleteFirst, "eager": createFirst, "wary": deleteFirst, "own": deleteFirst, "home": "update"})

	pkg.CreateFirst = true
	serveKennel(stack, pkg)
	stack.WantChanges(up("l", "region: south, user: bob"), map[string]string{
		"plain": createFirst, "eager": createFirst, "wary": deleteFirst, "own": deleteFirst, "home": createFirst, "local": createFirst,
	})
}

func TestOverridesCarryAStackOverARelease(t *testing.T) {
	t.Parallel()
	k, size := newKennel(), kennelFields{"size": kennelFixedText()}
	before := Package{Upstream: k.provider(nil, map[string]kennelFields{
		"pet_dog": size, "pet_kitten": size, "pet_fish": {"tank": kennelFixedText()},
		"pet_bird": {"perch": kennelBlocks(1, kennelFields{"wood": kennelFixedText()})},
	})}
	stack := kennelStack(t, before)
	const bird = `  bird: {type: "pet:Bird", properties: {perch: {wood: oak}}}`
	stack.Up(`
resources:
  dog: {type: "pet:Dog", properties: {size: s}}
  cat: {type: "pet:Kitten", properties: {size: s}}
  fish: {type: "pet:Fish", properties: {tank: round}}
` + bird)

	serveKennel(stack, Package{
		Upstream: k.provider(nil, map[string]kennelFields{
			"pet_dog": size, "pet_cat": size, "pet_fish": {"aquarium": kennelFixedText()},
			"pet_bird": {"perch": kennelBlocks(0, kennelFields{"wood": kennelFixedText()})},
		}),
		Lock: lockOf(t, before),
		Resources: map[string]override.Resource{
			"pet_dog": {Token: "pet:index/hound:Hound", Aliases: []string{"pet:index/dog:Dog"}},
			"pet_cat": {Aliases: []string{"pet:index/kitten:Kitten"}, FormerTypes: []string{"pet_kitten"}},
			"pet_fish": {OnState: func(state normalize.Value, _ int64) (normalize.Value, error) {
				if tank := state.Get("tank"); !tank.IsNull() {
					state = state.Without("tank").With("aquarium", tank)
				}
				return state, nil
			}},
		},
	})
	stack.WantChanges(stack.Up(`
resources:
  dog: {type: "pet:Hound", properties: {size: s}}
  cat: {type: "pet:Cat", properties: {size: s}}
  fish: {type: "pet:Fish", properties: {aquarium: round}}
`+bird), nil)
	wantFromKennel(t, "the dog's type", stack.State().Resources["dog"].Type, "pet:index/hound:Hound")
}

func TestARespelledOutputIsStoredAnewSoThatWhatRefersToItStays(t *testing.T) {
	t.Parallel()
	k := newKennel()
	upstream := k.provider(nil, map[string]kennelFields{
		"pet_dog":  {"size": kennelFixedText(), "breed": kennelFixedText(), "news": kennelBlocks(1, kennelFields{"topic": kennelText()})},
		"pet_bowl": {"size": kennelFixedText()},
	})
	stack := kennelStack(t, Package{Upstream: upstream})
	up := func(dog, reference string) pulumicli.Result {
		return stack.Up(`
resources:
  dog: {type: "pet:Dog", properties: {` + dog + `}}
  bowl: {type: "pet:Bowl", properties: {size: "${dog.` + reference + `}"}}`)
	}
	up("size: big, breed: pug, news: {topic: big}", "size")

	fields := map[string]override.Field{}
	for _, step := range []struct {
		more           map[string]override.Field
		dog, reference string
	}{
		{map[string]override.Field{"size": {Name: "breed"}, "breed": {Name: "size"}}, "breed: big, size: pug, news: {topic: big}", "breed"},
		{map[string]override.Field{"news": {Name: "news", Flatten: override.No}}, "breed: big, size: pug, news: [{topic: big}]", "news[0].topic"},
		{map[string]override.Field{"news.topic": {Name: "about"}}, "breed: big, size: pug, news: [{about: big}]", "news[0].about"},
		{map[string]override.Field{"news": {}, "breed": {Name: "race", Secret: override.Yes}}, "breed: big, race: pug, news: {about: big}", "news.about"},
	} {
		maps.Copy(fields, step.more)
		serveKennel(stack, Package{Upstream: upstream, Resources: map[string]override.Resource{"pet_dog": {Fields: fields}}})
		stack.WantChanges(up(step.dog, step.reference), map[string]string{"dog": "update"})
	}
	stack.Run("preview", "--expect-no-changes")
	if stored := stack.Run("stack", "export").Stdout; strings.Contains(stored, "pug") {
		t.Errorf("the renamed secret is readable:\n%s", stored)
	}
}

func TestOverridesAdjustTheLifecycle(t *testing.T) {
	t.Parallel()
	k := newKennel()
	stack := kennelStack(t, Package{
		Upstream: k.provider(nil, map[string]kennelFields{
			"pet_plain": nil, "pet_watched": nil, "pet_mended": nil, "pet_old": nil, "pet_loud": nil, "pet_frail": nil,
		}),
		Resources: map[string]override.Resource{
			"pet_watched": {RefreshBeforeUpdate: override.Yes},
			"pet_mended":  {RepairFailedCreate: true},
			"pet_old":     {Classic: true},
			"pet_loud": {OnConfig: func(config normalize.Value) (normalize.Value, error) {
				if note := config.Get("note"); note.Text() != "" {
					config = config.With("note", normalize.String(strings.ToUpper(note.Text())))
				}
				return config, nil
			}},
			"pet_frail": {ReplaceUnready: func(state normalize.Value) (string, error) { return state.Get("note").Text(), nil }},
		},
	})
	const program = `
resources:
  plain: {type: "pet:Plain", properties: {note: kept}}
  watched: {type: "pet:Watched", properties: {note: kept}}
  old: {type: "pet:Old"}
  loud: {type: "pet:Loud", properties: {note: woof}}
  frail: {type: "pet:Frail", properties: {note: limping, replaceUnready: true}}
  broken: {type: "pet:Plain", properties: {note: %[1]s}}
  mended: {type: "pet:Mended", properties: {note: %[1]s}}
`
	stack.WriteProgram(fmt.Sprintf(program, "fail"))
	var classic []string
	for _, d := range stack.Fail("up", "--skip-preview", "--continue-on-error", "--debug").Diagnostics {
		if strings.Contains(d.Message, "lifecycle: classic") {
			classic = append(classic, d.URN.Name())
		}
	}
	wantFromKennel(t, "the resources on the classic lifecycle", classic, []string{"old"})
	wantFromKennel(t, "the hooked note", k.object(stack, "loud")["note"], "WOOF")

	k.object(stack, "plain")["note"], k.object(stack, "watched")["note"] = "drifted", "drifted"
	changes := stack.Up(fmt.Sprintf(program, "fine")).Changes()
	delete(changes, "watched") // its steps include the refresh
	wantFromKennel(t, "the changes", changes, map[string]string{"broken": clitest.DeleteFirst, "mended": "update", "frail": clitest.DeleteFirst})
	wantFromKennel(t, "the drifted notes", []any{k.object(stack, "plain")["note"], k.object(stack, "watched")["note"]}, []any{"drifted", "kept"})
}

func TestThePackagesLifecycleSettingsAreEachTypesDefault(t *testing.T) {
	t.Parallel()
	k := newKennel()
	stack := kennelStack(t, Package{
		Upstream:            k.provider(nil, map[string]kennelFields{"pet_dog": nil, "pet_cat": nil}),
		RefreshBeforeUpdate: true,
		Classic:             func(typeName string) bool { return typeName == "pet_cat" },
		Resources:           map[string]override.Resource{"pet_cat": {RefreshBeforeUpdate: override.No}},
	})
	stack.WriteProgram(`resources: {dog: {type: "pet:Dog", properties: {note: kept}}, cat: {type: "pet:Cat", properties: {note: kept}}}`)
	var classic []string
	for _, d := range stack.Run("up", "--skip-preview", "--debug").Diagnostics {
		if strings.Contains(d.Message, "lifecycle: classic") {
			classic = append(classic, d.URN.Name())
		}
	}
	wantFromKennel(t, "the resources on the classic lifecycle", classic, []string{"cat"})

	k.object(stack, "dog")["note"], k.object(stack, "cat")["note"] = "drifted", "drifted"
	stack.Run("up", "--skip-preview")
	wantFromKennel(t, "the drifted notes", []any{k.object(stack, "dog")["note"], k.object(stack, "cat")["note"]}, []any{"kept", "drifted"})
}

func TestAMistakeInAnOverrideStopsTheEngineAndListsThemAll(t *testing.T) {
	t.Parallel()
	stack := kennelStack(t, mistakenPackage())
	stack.WriteProgram(`resources: {rex: {type: "pet:Dog"}}`)
	out := stack.Fail("up", "--skip-preview").Output
	for _, want := range overrideMistakes {
		if !strings.Contains(out, want) {
			t.Errorf("want %s in\n%s", want, out)
		}
	}
}
