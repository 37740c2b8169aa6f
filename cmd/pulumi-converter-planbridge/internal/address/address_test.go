package address_test

import (
	"encoding/json"
	"testing"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
)

func TestANameGivesItsAddressBack(t *testing.T) {
	for name, at := range map[string]address.Instance{
		`rex`:                           {Name: "rex"},
		`rex[10]`:                       {Name: "rex", Key: json.RawMessage(`10`)},
		`rex["10"]`:                     {Name: "rex", Key: json.RawMessage(`"10"`)},
		`rex[""]`:                       {Name: "rex", Key: json.RawMessage(`""`)},
		`rex["\u0024{a} \u0024 \"\n"]`:  {Name: "rex", Key: json.RawMessage(`"${a} $ \"\n"`)},
		`pet_dog.null`:                  {Name: "null"},
		`module`:                        {Name: "module"},
		`module.a[0].module.b["."].rex`: {Module: `module.a[0].module.b["."]`, Name: "rex"},
	} {
		at.Type = "pet_dog"
		if got := at.PulumiName(); got != name {
			t.Errorf("%s is named %s, want %s", at, got, name)
		}
		if got := address.Of(at.Type, name); got.String() != at.String() {
			t.Errorf("%s comes back as %s, want %s", name, got, at)
		}
	}
}

func TestAnyOtherNameBecomesAnIdentifier(t *testing.T) {
	for name, want := range map[string]string{
		"my dog": "my_dog", "1st": "_1st", "a.b": "a_b", "rex[1.5]": "rex_1_5_", "rex[0][1]": "rex_0__1_", "": "_", "hündin": "hündin",
	} {
		if got := address.Of("pet_dog", name).String(); got != "pet_dog."+want {
			t.Errorf("%q is %s, want pet_dog.%s", name, got, want)
		}
	}
}

func TestAProvidersNameGivesItsBlockBack(t *testing.T) {
	const source = "example.com/acme/pet"
	for name, text := range map[string]string{
		`west`:                    `provider["` + source + `"].west`,
		`provider.default_west`:   `provider["` + source + `"].default_west`,
		`provider.provider`:       `provider["` + source + `"].provider`,
		`module.a.provider`:       `module.a.provider["` + source + `"]`,
		`module.a.provider.north`: `module.a.provider["` + source + `"].north`,
		`each["x"]`:               `provider["` + source + `"].each["x"]`,
	} {
		p, err := address.ParseProvider(text)
		if back := address.ProviderOf(source, name); err != nil || p.PulumiName() != name || back.String() != text {
			t.Errorf("%s is named %s, and %s comes back as %s: %v", text, p.PulumiName(), name, back, err)
		}
	}
	if p := address.ProviderOf(source, "default_1_2_0"); !p.IsDefault() {
		t.Errorf("the engine's default provider is %s", p)
	}
}
