package bridge

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// portedPet is the upstream of testdata/ported/schema.json, which is written as pulumi-terraform-bridge would.
func portedPet() Package {
	return Package{CreateFirstUnlessNamed: true, Upstream: sdkv2.New(func() *schema.Provider {
		k, number := newKennel(), &schema.Schema{Type: schema.TypeFloat, Optional: true}
		return &schema.Provider{
			Schema: kennelFields{"home_town": kennelText(), "retries": {Type: schema.TypeInt, Optional: true}},
			ResourcesMap: map[string]*schema.Resource{
				"pet_dog": k.resource(kennelFields{
					"name": {Type: schema.TypeString, Required: true}, "chip": kennelText(), "legs": number, "outputs": kennelText(),
					"collar": kennelBlocks(0, kennelFields{"pin_code": kennelText()}),
				}),
				"pet_cat": k.resource(kennelFields{"name": {Type: schema.TypeString, Optional: true, Computed: true}}),
				"pet_fox": k.resource(kennelFields{"name": kennelText()}),
			},
			DataSourcesMap: map[string]*schema.Resource{"pet_breed": {ReadContext: schema.NoopContext, Schema: kennelFields{
				"trait": kennelBlocks(0, kennelFields{"word": {Type: schema.TypeString, Optional: true, Computed: true}}),
			}}},
		}
	})}
}

const portedSchema = "schema.json"

func inPortedFolder(t *testing.T) {
	dir := t.TempDir()
	clitest.Check(t, os.CopyFS(dir, os.DirFS("testdata/ported")))
	t.Chdir(dir)
}

func TestCompareListsEachDifferenceWithItsMend(t *testing.T) {
	inPortedFolder(t)
	report := wantCommand(t, portedPet(), []string{"compare", portedSchema}, 1)
	wantFromKennel(t, "the report", strings.Split(report, "\n"), strings.Split(readSaved(t, "report.txt"), "\n"))
}

func TestTheMendsThatCompareNamesEndEveryDifference(t *testing.T) {
	inPortedFolder(t)
	named, pkg := override.Field{AutoName: &override.AutoName{MaxLength: 255}}, portedPet()
	pkg.About.Language = map[string]json.RawMessage{"csharp": []byte(`{"namespaces": {"pet": "Pets"}}`)}
	pkg.Config = map[string]override.Field{"home_town": {Env: []string{"PET_TOWN", "TOWN"}}, "retries": {Default: "4"}}
	pkg.Resources = map[string]override.Resource{
		"pet_dog": {
			Token: "pet:canine/hound:Hound", CSharpName: "Doggy",
			Aliases: []string{"pet:index/pup:Pup", "pet:index/whelp:Whelp"}, DeprecatedTokens: []string{"pet:index/pup:Pup"},
			Fields: map[string]override.Field{
				"name": named, "chip": {Secret: override.Yes, CSharpName: "Microchip"}, "legs": {Integer: override.Yes},
				"outputs": {Name: "tricks"}, "collar": {Flatten: override.Yes, TypeName: "HoundBand"}, "collar.pin_code": {Secret: override.Yes},
			},
		},
		"pet_cat": {Fields: map[string]override.Field{"name": named}},
		"pet_fox": {Fields: map[string]override.Field{"name": {AutoName: named.AutoName, Present: override.Yes}}},
	}
	pkg.DataSources = map[string]override.Function{"pet_breed": {
		DeprecatedTokens: []string{"pet:index/getKind:getKind"}, Fields: map[string]override.Field{"trait.word": {Present: override.Yes}},
	}}
	wantCommand(t, pkg, []string{"compare", portedSchema}, 0, "bridge-metadata.json.\nNothing breaks.\n")
}

func TestASeededLockCarriesAllOverAndKeepsIt(t *testing.T) {
	inPortedFolder(t)
	pkg := portedPet()
	if out := wantCommand(t, pkg, []string{"lock", "--from", portedSchema}, 0); strings.Contains(out, "These") {
		t.Errorf("something remains:\n%s", out)
	}
	wantCommand(t, pkg, []string{"lock"}, 1, "embed the file")
	seeded := readSaved(t, defaultLockFile)
	pkg.Lock = strings.ReplaceAll(seeded, "\n", "\r\n")
	wantCommand(t, pkg, []string{"compare", portedSchema}, 0, "bridge-metadata.json.\nNothing breaks.\n")
	for _, again := range [][]string{{"lock"}, {"lock", "--from", portedSchema}} {
		wantCommand(t, pkg, again, 0)
		wantFromKennel(t, "the lock, written again", readSaved(t, defaultLockFile), seeded)
	}

	t.Setenv("TOWN", "Ghent")
	pet := configuredPet(t, pkg, `{}`)
	settings, err := pet.Call(t.Context(), &pulumirpc.CallRequest{Tok: "pulumi:providers:pet/terraformConfig"})
	clitest.Check(t, err)
	shapetest.WantProperty(t, settings.GetReturn().GetFields()["result"], `{"home_town": {"!": "Ghent"}, "retries": {"!": 4}}`)
	checked, err := pet.Check(t.Context(), &pulumirpc.CheckRequest{Urn: "urn:pulumi:s::p::pet:index/pup:Pup::rex", News: petObject(t, `{"chip": "c"}`)})
	clitest.Check(t, err)
	shapetest.WantProperty(t, checked.GetInputs().GetFields()["chip"], `{"!": "c"}`)
	if name := checked.GetInputs().GetFields()["name"].GetStringValue(); !regexp.MustCompile(`^rex-\w{7}$`).MatchString(name) {
		t.Errorf("the name is %q", name)
	}
	_, err = pet.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: "pet:index/getKind:getKind"})
	clitest.Check(t, err)
}

func TestOverridesWinOverWhatTheLockCarries(t *testing.T) {
	inPortedFolder(t)
	pkg := portedPet()
	wantCommand(t, pkg, []string{"lock", "--from", portedSchema}, 0)
	pkg.Lock = readSaved(t, defaultLockFile)
	pkg.About.Language = map[string]json.RawMessage{"csharp": []byte(`{"namespaces": {}}`)}
	pkg.Resources = map[string]override.Resource{
		"pet_dog": {Fields: map[string]override.Field{"chip": {Secret: override.No}, "name": {AutoName: &override.AutoName{Off: true}}}},
		"pet_cat": {Token: "pet:index/pup:Pup"},
	}
	wantCommand(t, pkg, []string{"compare", portedSchema}, 1, "a lock cannot hold them", "Hound: chip is no longer secret", "Hound: name was generated",
		"namespaces was", "is gone, and the resource pet_cat has its token")
}

func TestCompareFindsWhatTheUpstreamHasChanged(t *testing.T) {
	t.Chdir(t.TempDir())
	release := func(dog, source kennelFields) Package {
		return Package{CreateFirst: true, Upstream: sdkv2.New(func() *schema.Provider {
			return &schema.Provider{
				ResourcesMap:   map[string]*schema.Resource{"pet_dog": newKennel().resource(dog)},
				DataSourcesMap: map[string]*schema.Resource{"pet_dog": {Schema: source}},
			}
		})}
	}
	required, computed := &schema.Schema{Type: schema.TypeString, Required: true}, &schema.Schema{Type: schema.TypeString, Computed: true}
	flag := &schema.Schema{Type: schema.TypeBool, Optional: true}
	nested := func(a *schema.Schema) kennelFields { return kennelFields{"toy": kennelBlocks(1, kennelFields{"a": a})} }
	for want, c := range map[string]struct {
		before, after Package
		status        int
	}{
		"Nothing breaks.":                                {release(nested(required), nested(required)), release(nested(required), nested(required)), 0},
		"Dog: a is gone\n      none, unless":             {release(kennelFields{"a": flag}, nil), release(nil, nil), 1},
		`dropped it, Resources["pet_dog"].Fields["b"].N`: {release(kennelFields{"a": flag}, nil), release(kennelFields{"b": flag}, nil), 1},
		"a was boolean and is now string":                {release(kennelFields{"a": flag}, nil), release(kennelFields{"a": kennelText()}, nil), 1},
		"a can no longer be set":                         {release(kennelFields{"a": required}, nil), release(kennelFields{"a": computed}, nil), 1},
		"a is new and required":                          {release(nil, nil), release(kennelFields{"a": required}, nil), 1},
		"Dog: toy.a is now required":                     {release(nested(kennelText()), nil), release(nested(required), nil), 1},
		"Dog: toy.a was an output that is always there":  {release(nested(required), nil), release(nested(kennelText()), nil), 1},
		"a now forces a replacement":                     {release(kennelFields{"a": kennelText()}, nil), release(kennelFields{"a": kennelFixedText()}, nil), 0},
		"getDog took no arguments and now takes a":       {release(nil, nil), release(nil, kennelFields{"a": flag}), 1},
		"a is a new argument":                            {release(nil, kennelFields{"b": flag}), release(nil, kennelFields{"a": flag, "b": flag}), 0},
		"getDog: a is now optional, which makes it a pointer": {
			release(nil, kennelFields{"a": required}), release(nil, kennelFields{"a": {Type: schema.TypeString, Optional: true, Computed: true}}), 1,
		},
	} {
		clitest.Check(t, os.WriteFile("before.json", []byte(wantCommand(t, c.before, []string{"schema"}, 0)), 0o644))
		wantCommand(t, c.after, []string{"compare", "before.json"}, c.status, want)
	}
}

func TestOnlyThePeerIsTakenToReturnNoSecretsAndToCreateFirst(t *testing.T) {
	t.Chdir(t.TempDir())
	pkg, args := Package{Upstream: sdkv2.New(func() *schema.Provider {
		return &schema.Provider{
			ResourcesMap:   map[string]*schema.Resource{"pet_dog": newKennel().resource(nil)},
			DataSourcesMap: map[string]*schema.Resource{"pet_dog": {Schema: kennelFields{"pin": {Type: schema.TypeString, Computed: true, Sensitive: true}}}},
		}
	})}, []string{"compare", "before.json"}
	ours := wantCommand(t, pkg, []string{"schema"}, 0)
	clitest.Check(t, os.WriteFile("before.json", []byte(ours), 0o644))
	wantFromKennel(t, "the report on our own schema", wantCommand(t, pkg, args, 0), "Nothing breaks.\n")

	clitest.Check(t, os.WriteFile("before.json", []byte(strings.Replace(ours, "The provider's settings", "The provider type", 1)), 0o644))
	wantCommand(t, pkg, args, 1, "getDog returns secrets as such", "PlainDataSources = true", "CreateFirstUnlessNamed = true")
	pkg.PlainDataSources, pkg.CreateFirstUnlessNamed = true, true
	wantFromKennel(t, "the report with both mends", wantCommand(t, pkg, args, 0), "Nothing breaks.\n")
}

func TestTheFieldsOfASettingAreComparedAsTheConfigModuleGivesThem(t *testing.T) {
	t.Chdir(t.TempDir())
	// The old bridge writes one type for programs to read, and one for them to write.
	const fields = `"type": "object", "properties": {"pin": {"type": "string"}}, "required": ["pin"]`
	clitest.Check(t, os.WriteFile("before.json", []byte(`{"name": "pet",
		"config": {"variables": {"door": {"$ref": "#/types/pet:config/door:door"}}},
		"provider": {"inputProperties": {"door": {"$ref": "#/types/pet:index/ProviderDoor:ProviderDoor"}}},
		"types": {
			"pet:config/door:door": {`+fields+`, "language": {"nodejs": {"requiredInputs": []}}},
			"pet:index/ProviderDoor:ProviderDoor": {`+fields+`, "language": {"nodejs": {"requiredOutputs": []}}}}}`), 0o644))
	pkg, args := Package{Upstream: sdkv2.New(func() *schema.Provider {
		return &schema.Provider{Schema: kennelFields{"door": kennelBlocks(1, kennelFields{"pin": kennelText()})}}
	})}, []string{"compare", "before.json"}
	wantCommand(t, pkg, args, 1, "door.pin was an output that is always there", `Config["door.pin"].Present = override.Yes`)
	wantCommand(t, pkg, []string{"lock", "--from", "before.json"}, 0)
	pkg.Lock = readSaved(t, defaultLockFile)
	wantCommand(t, pkg, args, 0, "Nothing breaks.")
}

func TestCompareNamesATypeThatTheOldSchemaLacks(t *testing.T) {
	inPortedFolder(t)
	clitest.Check(t, os.WriteFile(portedSchema, []byte(strings.Replace(readSaved(t, portedSchema), `"types"`, `"lost"`, 1)), 0o644))
	wantCommand(t, portedPet(), []string{"lock", "--from", portedSchema}, 0,
		"Hound: collar has the type pet:canine/HoundBand:HoundBand, which the old schema lacks")
}

func TestCompareNamesAFileThatItCannotUse(t *testing.T) {
	inPortedFolder(t)
	wantCommand(t, portedPet(), []string{"compare", "report.txt"}, 1, "report.txt: not a Pulumi package schema")
	wantCommand(t, portedPet(), []string{"compare", "nowhere.json"}, 1, "open nowhere.json")
	clitest.Check(t, os.WriteFile("bridge-metadata.json", nil, 0o644))
	wantCommand(t, portedPet(), []string{"lock", "--from", portedSchema}, 1, "bridge-metadata.json: not the JSON")
}

func TestLockCheckReportsAChangedForceNewOrDefault(t *testing.T) {
	t.Chdir(t.TempDir())
	field := func(forceNew bool, value any) *schema.Schema {
		return &schema.Schema{Type: schema.TypeString, Optional: true, ForceNew: forceNew, Default: value}
	}
	// The two blocks share a type.
	dog := func(size, bedSize, added *schema.Schema) Package {
		fields := kennelFields{
			"size": kennelBlocks(1, kennelFields{"unit_name": size}),
			"bed":  kennelBlocks(0, kennelFields{"size": kennelBlocks(1, kennelFields{"unit_name": bedSize})}),
			"pin":  {Type: schema.TypeString, Optional: true, Sensitive: true, Default: "hunter2"},
		}
		if added != nil {
			fields["coat"] = added
		}
		return dogPackage(fields)
	}
	plain, check := field(false, nil), []string{"lock", "--check"}
	saved := lockOf(t, dog(field(true, "cm"), plain, nil))
	if strings.Contains(saved, "hunter2") {
		t.Errorf("the lock holds a secret default:\n%s", saved)
	}
	for want, c := range map[string]struct {
		pkg    Package
		status int
	}{
		`: size.unitName had the default "cm" and now has "sq in"`: {dog(field(true, "sq in"), plain, nil), 1},
		`: size.unitName had the default "cm" and now has none`:    {dog(field(true, nil), plain, nil), 1},
		`beds.size.unitName had the default none and now has ""`:   {dog(field(true, "cm"), field(false, ""), nil), 1},
		"beds.size.unitName now forces a replacement":              {dog(field(true, "cm"), field(true, nil), nil), 1},
		"coat is new, has a default and forces a replacement":      {dog(field(true, "cm"), plain, field(true, "red")), 1},
		"run:\n  resource pet_dog: coat\nNothing breaks.":          {dog(field(true, "cm"), plain, field(false, "red")), 0},
		"updated in place:\n  resource pet_dog: size.unitName\n":   {dog(field(false, "cm"), plain, nil), 0},
	} {
		c.pkg.Lock = saved
		wantCommand(t, c.pkg, check, c.status, want)
	}

	released := dog(field(true, "in"), field(true, nil), nil)
	released.Lock = regexp.MustCompile(`(?m) behaviour|^!.*\n`).ReplaceAllString(saved, "")
	wantCommand(t, released, check, 0, "does not record every ForceNew and default", "Nothing breaks.")
}
