package main

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"
)

// convert sends one example as a provider would. A semicolon in it stands for a line's end.
func convert(t *testing.T, example string) conversion {
	t.Helper()
	saved, err := os.ReadFile("testdata/pet.json")
	if err != nil {
		t.Fatal(err)
	}
	examples, _ := json.Marshal([]string{strings.ReplaceAll(example, ";", "\n")})
	var answer bytes.Buffer
	if err := run(bytes.NewReader(append([]byte(`{"examples": `+string(examples)+`,`), saved[1:]...)), &answer); err != nil {
		t.Fatal(err)
	}
	var conversions []conversion
	if err := json.Unmarshal(answer.Bytes(), &conversions); err != nil || len(conversions) != 1 {
		t.Fatalf("%v: %s", err, &answer)
	}
	return conversions[0]
}

func dog(arguments string) string { return `resource "pet_dog" "rex" {;` + arguments + ";};" }

func wantIn(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), part) {
			t.Errorf("no %s in\n%s", part, got)
		}
	}
}

func TestAnExampleComesInSixLanguages(t *testing.T) {
	got := convert(t, "# A calm one;"+dog(`is_calm = true`)+`resource "pet_vet_visit" "first_visit" { dog_id = pet_dog.rex.id }`)
	if len(got.Problems) > 0 {
		t.Error(got.Problems)
	}
	wantIn(t, got.Code["typescript"], `// A calm one const rex = new pet.Dog("rex", {isCalm: true})`, `new pet.vet.Visit("first_visit", {dogId: rex.id})`)
	wantIn(t, got.Code["python"], `pet.Dog("rex", is_calm=True)`)
	wantIn(t, got.Code["go"], `"example.com/pet/sdk/go/pet/vet"`, `IsCalm: pulumi.Bool(true)`)
	wantIn(t, got.Code["csharp"], `new Pet.Vet.Visit("first_visit"`, `DogId = rex.Id`)
	wantIn(t, got.Code["java"], `.isCalm(true)`)
	wantIn(t, got.Code["yaml"], `type: pet:vet:Visit`, `dogId: ${rex.id}`)
}

func TestTerraformsIdiomsKeepTheirMeaning(t *testing.T) {
	const other = `resource "pet_dog" "other" {};`
	for name, c := range map[string]struct {
		hcl  string
		want []string
	}{
		"quoted values":       {dog(`is_calm = "true";age = "3";name = 7;tags = {snake_key = 1}`), []string{`isCalm: true, age: 3, name: "7", tags: { snake_key: "1", }`}},
		"null":                {dog(`name = null;age = -1`), []string{`{age: -1}`}},
		"blocks":              {dog(`toy {toy_kind = "a"};collar {tag_text = "c"};toy {toy_kind = "b"}`), []string{`toys: [ { toyKind: "a", }, { toyKind: "b", }, ], collar: { tagText: "c", }`}},
		"blocks as arguments": {dog(`toy = [{toy_kind = "a"}];collar = [{tag_text = "c"}]`), []string{`toys: [{ toyKind: "a", }], collar: { tagText: "c", }`}},
		"before 0.12":         {other + dog(`tags {a_b = "c"};trick = ["${pet_dog.other.trick}"];depends_on = ["pet_dog.other"]`), []string{`tags: { a_b: "c", }, tricks: other.tricks`, `dependsOn: [other]`}},
		"a flattened list": {
			other + dog(`name = pet_dog.other.collar.0.tag_text;trick = pet_dog.other.collar[*].tag_text;collar = pet_dog.other.collar`),
			[]string{`name: other.collar.tagText`, `tricks: [other.collar.tagText]`, `collar: other.collar,`},
		},
		"a splat":       {other + dog(`trick = pet_dog.other.toy.*.toy_kind`), []string{`toys.map(__item => __item.toyKind)`}},
		"a data source": {`data "pet_dog" "rex" {name = "a"};` + dog(`name = data.pet_dog.rex.chip_code`), []string{`const rex = pet.getDog(`, `const rexDog = new pet.Dog("rex"`, `rex.chipCode`}},
		"a function":    {`output "in_years" {value = provider::pet::years(3, 7, "1")}`, []string{`export const inYears = pet.years({ dogAge: 3, factors: [ 7, 1, ], })`}},
		"count":         {dog(`count = 2;name = format("%s-%d%%", "dog", count.index)`), []string{"range.value < 2", "`dog-${range.value}%`"}},
		"each of a set": {dog(`for_each = toset(["a", "b"]);name = each.key`), []string{`{name: range.value}`}},
		"each of a map": {dog(`for_each = {a = "b"};name = "${each.key}=${each.value}"`), []string{"`${range.key}=${range.value}`"}},
		"dynamic":       {dog(`dynamic "toy" {;for_each = ["a"];content {toy_kind = toy.value};}`), []string{`["a"].map(toy => ({ toyKind: toy, }))`}},
		"variables": {
			`variable "dog_age" {default = 3};variable "unused" {};variable "pin" {sensitive = true};` + dog(`age = var.dog_age;name = var.pin;trick = var.tricks`),
			[]string{`const dogAge = config.getNumber("dogAge") || 3`, `config.requireSecret("pin")`, `config.requireObject<Array<string>>("tricks")`},
		},
		"locals":              {dog(`name = local.worn[0].tag_text`) + other + `locals {worn = pet_dog.other.collar}`, []string{`const worn = other.collar`, `worn.tagText`}},
		"undeclared":          {dog(`name = pet_dog.elsewhere.id`), []string{`config.require("elsewhereId")`}},
		"names that are used": {`resource "pet_dog" "pet" {};resource "pet_dog" "vet" {};resource "pet_dog" "1st" {}`, []string{`const petDog =`, `const vetDog =`, `const my1st = new pet.Dog("1st"`}},
		"options": {
			dog(`lifecycle {;prevent_destroy = true;ignore_changes = [is_calm, collar[0].tag_text];};timeouts {create = "5m"}`),
			[]string{`protect: true`, `"isCalm", "collar.tagText"`, `create: "5m"`},
		},
		"files":        {dog(`name = file("${path.module}/name");photo = "a.png";story = "Once"`), []string{`fs.readFileSync("./name", "utf8")`, `FileAsset("a.png")`, `StringAsset("Once")`}},
		"operators":    {dog(`age = (var.a + 1) * 2;is_calm = !(var.a > 1 && true)`), []string{`(a + 1) * 2`, `!(a > 1 && true)`}},
		"text is text": {dog(`name = "$${a} %%{b} \"c\" \\d";trick = ["${"$"}${var.price}"]`), []string{`name: "${a} %{b} \"c\" \\d"`, `${"$"}${price}`}},
		"an optional output": {
			`data "pet_dog" "a" {};resource "pet_vet_visit" "b" {dog_id = data.pet_dog.a.name};` + dog(`name = data.pet_dog.a.name`),
			[]string{"dogId: a.then(a => `${a.name}`)", `name: a.then(a => a.name)`},
		},
		"a number as a string":  {dog(`count = 2;name = count.index`), []string{"name: `${range.value}`"}},
		"a positional function": {dog(`name = provider::pet::call("rex")`), []string{`{name: pet.call("rex")}`}},
		"an alias": {
			`provider "pet" {;alias = "far";home_town = "b";};` + dog(`provider = pet.far`),
			[]string{`const farProvider = new pet.Provider("farProvider", {homeTown: "b"})`, `provider: farProvider`},
		},
		"settings that vary": {`provider "pet" {token = var.token};` + dog(""), []string{`new pet.Provider("provider", {token: token})`, `provider: provider`}},
	} {
		t.Run(name, func(t *testing.T) {
			got := convert(t, c.hcl)
			if wantIn(t, got.Code["typescript"], c.want...); t.Failed() {
				t.Log(got.Problems)
			}
		})
	}
}

func TestSettingsBecomeCommands(t *testing.T) {
	got := convert(t, `terraform {};provider "pet" {;version = "1";home_town = "-it's $HOME";token = "t";retry {max_tries = "2"};door {pin = "p"};}`)
	const want = `pulumi config set -- pet:homeTown '-it'\''s $HOME'
pulumi config set --secret pet:token t
pulumi config set pet:retry '{"maxTries":2}'
pulumi config set --secret pet:doors '[{"pin":"p"}]'`
	if len(got.Code) != 1 || got.Code["sh"] != want || len(got.Problems) > 0 {
		t.Errorf("got %q", got)
	}
}

func TestWhatAProgramLacksIsNamed(t *testing.T) {
	for hcl, want := range map[string]string{
		`resource "aws_vpc" "a" {};` + dog(`name = aws_vpc.a.id`):   "without aws_vpc.a, of another provider",
		`resource "pet_vet_visit" "a" {}`:                           "with an input for the required dogId of pet_vet_visit.a",
		dog(`count = 2`):                                            "no yaml: its generator cannot repeat a resource",
		dog(`name = rex`):                                           "with an input for rex, which it does not declare",
		dog(`lifecycle {create_before_destroy = true}`):             "without the create_before_destroy of pet_dog.rex",
		dog(`name = var.calm ? "a" : "b"`):                          "no yaml: ",
		dog(`count = 2`) + `output "a" {value = pet_dog.rex[*].id}`: "no go: the generator left a stub",
	} {
		got := convert(t, hcl)
		if wantIn(t, strings.Join(got.Problems, "; "), want); got.Code["typescript"] == "" {
			t.Errorf("%s gives no program", hcl)
		}
	}
}

func TestAnExampleThatCannotBeConvertedGetsAReason(t *testing.T) {
	for hcl, want := range map[string]string{
		dog(`...`):                                         "its line 2 is not valid HCL",
		`name = "a"`:                                       "it is a fragment",
		`collar {}`:                                        "it is a fragment",
		`resource "pet_dog" {}`:                            "a resource block has 1 labels",
		`resource "pet_cat" "a" {}`:                        "the package has no resource pet_cat",
		`resource "aws_vpc" "a" {}`:                        "it uses nothing of this package",
		dog("") + dog(""):                                  "it declares pet_dog.rex twice",
		dog(`color = "a"`):                                 "pet_dog.rex has no argument color",
		dog(`toy = [{color = "a"}]`):                       `the key "color"`,
		dog(`collar {};collar {}`):                         "may be given once",
		dog(`age = "old"`):                                 `"old" is given where a number belongs`,
		dog(`name = md5("a")`):                             "it calls md5",
		dog(`name = format("%x", 1)`):                      "it calls format with %x",
		dog(`name = pet_dog.rex.name`):                     "pet_dog.rex refers to itself",
		dog(`toy = var.toys`):                              "a value whose keys are not written there",
		dog(`name = ["a"]`):                                "it does not fit the schema",
		dog(`provisioner "local-exec" {}`):                 "has a provisioner",
		dog(`lifecycle {;ignore_changes {};}`):             "is a block",
		dog(`name = "%{for a in var.b}c%{endfor}"`):        "a loop inside a string",
		dog("") + `output "a" {value = pet_dog.rex.color}`: "the attribute color",
	} {
		got := convert(t, hcl)
		if wantIn(t, strings.Join(got.Problems, "; "), want); len(got.Code) > 0 {
			t.Errorf("%s gives %v", hcl, got.Code)
		}
	}
}

func TestAnotherVersionsRequestIsRefused(t *testing.T) {
	for request, want := range map[string]string{`{"protocol": 2, "examples": {}}`: "the provider speaks protocol 2", "": "reading the request"} {
		if err := run(strings.NewReader(request), os.Stdout); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", request, err)
		}
	}
}
