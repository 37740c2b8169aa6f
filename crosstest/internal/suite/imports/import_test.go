// Package imports_test imports and refreshes objects, and checks the inputs that are worked out for them.
package imports_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
)

// wantInputs compares a resource's stored inputs, but for the name and wood that all have, with JSON.
func wantInputs(t *testing.T, state pulumicli.State, name, want string) {
	t.Helper()
	got, wanted := maps.Clone(state.Resources[name].Inputs), attributes{"name": name, "wood": "oak"}
	clitest.Check(t, json.Unmarshal([]byte("{"+want+"}"), &wanted))
	if got["woodId"] == "w1" { // exactly one of the two will do
		got["wood"] = "oak"
		delete(got, "woodId")
	}
	for key, v := range got {
		if inside, secret := pulumicli.Secret(v); secret {
			got[key] = attributes{"secret": inside}
		}
	}
	if !reflect.DeepEqual(got, wanted) {
		text, _ := json.Marshal(got)
		t.Errorf("the inputs of %s are %s, want %s", name, text, want)
	}
}

var importCases = map[string]struct {
	id     string // if not the name
	object attributes
	inputs string
}{
	"defaults":    {},
	"conflicting": {object: attributes{"name_prefix": "conf"}},
	"duplicated":  {object: attributes{"color": "red", "colour": "red"}, inputs: `"color": "red"`},
	"zeroes":      {object: attributes{"stocked": false, "finish": "wax", "height": 2}, inputs: `"stocked": false, "finish": "wax", "height": 2`},
	"locked":      {object: attributes{"password": "open-sesame"}, inputs: `"password": {"secret": "open-sesame"}`},
	"bare":        {object: attributes{"light": []any{attributes{"watts": 40, "socket": "e27", "hours": 9}}}, inputs: `"light": {"socket": "e27"}`},
	"nested": {
		object: attributes{"tags": attributes{"team_name": "a", "empty": ""}, "rule": []any{
			attributes{"port": 53, "protocol": "udp"}, attributes{"port": 80, "protocol": "tcp", "logged": true},
		}},
		inputs: `"tags": {"team_name": "a", "empty": ""}, "rules": [{"port": 80, "logged": true}, {"port": 53, "protocol": "udp"}]`,
	},
	"renamed": {id: "arn:renamed"},
	"pegged":  {id: "pegged+"},
}

func TestImportGivesMinimalInputsAndAnEmptyPreview(t *testing.T) {
	s, store := newShelfStack(t)
	var entries []string
	for name, c := range importCases {
		store.put(name, c.object)
		if c.id == "" {
			c.id = name
		}
		entries = append(entries, fmt.Sprintf(`{"type": "shop:index/shelf:Shelf", "name": %q, "id": %q}`, name, c.id))
	}
	file, generated := filepath.Join(s.Dir, "import.json"), filepath.Join(s.Dir, "generated.yaml")
	clitest.Check(t, os.WriteFile(file, []byte(`{"resources": [`+strings.Join(entries, ",")+`]}`), 0o600))
	s.WriteProgram("")
	s.KeepSecret("open-sesame")
	result := s.Run("import", "--skip-preview", "--file", file, "--out", generated)
	for _, d := range result.Diagnostics {
		if d.Severity == "warning" && d.URN != "" && d.URN.Name() != "pegged" {
			t.Errorf("%s: %s", d.URN.Name(), d.Message)
		}
	}
	clitest.WantText(t, result.Output, "the importer also returned 1 related")
	state := s.StateWithSecrets()
	for name, c := range importCases {
		// No plan foretells the aisle, so another one could be chosen for a replacement.
		wantInputs(t, state, name, strings.TrimSuffix(`"aisle": "a1", `+c.inputs, ", "))
		if id := state.Resources[name].ID; id != name {
			t.Errorf("the ID of %s is %q", name, id)
		}
	}
	program, err := os.ReadFile(generated)
	clitest.Check(t, err)
	s.WriteProgram(string(program))
	s.Run("preview", "--expect-no-changes")
	s.Run("refresh", "--skip-preview", "--expect-no-changes")
}

func TestImportOptionAdoptsOrSaysWhyNot(t *testing.T) {
	s, store := newShelfStack(t)
	for _, id := range []string{"same", "other", "one", "two"} {
		store.put(id, attributes{"height": 2})
	}
	adopted := `resources:
  same: {type: "shop:Shelf", properties: {wood: oak, height: 2}, options: {import: "arn:same"}}
  other: {type: "shop:Shelf", properties: {wood: oak, height: 3}, options: {import: other}}
`
	s.WantChanges(s.Up(adopted), map[string]string{"same": "import", "other": "import update"})
	s.Run("preview", "--expect-no-changes")
	for id, want := range map[string]string{"missing": "resource 'missing' does not exist", "one,two": "returned 2 objects of this type"} {
		s.WriteProgram(adopted + `  bad: {type: "shop:Shelf", properties: {wood: oak}, options: {import: "` + id + `"}}`)
		clitest.WantText(t, s.Fail("up", "--skip-preview").Output, want)
		if bad, held := s.State().Resources["bad"]; held {
			t.Errorf("%q was imported: %v", id, bad)
		}
	}
}

func TestRefreshPutsRealDriftIntoInputsAndNothingElse(t *testing.T) {
	light := func(watts int, shade, socket string) attributes {
		return attributes{"light": []any{attributes{"watts": watts, "shade": shade, "socket": socket, "hours": len(socket)}}}
	}
	rules := func(ports ...int) attributes {
		var all []any
		for _, port := range ports {
			all = append(all, attributes{"port": port, "protocol": "tcp"})
		}
		return attributes{"rule": all}
	}
	cases := map[string]struct {
		inputs        string
		before, after attributes
		drifted       string // the inputs after the refresh, if others
	}{
		"still":      {inputs: `"height": 2`, before: attributes{"height": 2}, after: attributes{"height": 2}},
		"computed":   {after: attributes{"arn": "new", "aisle": "b2"}},
		"respelled":  {inputs: `"motto": "tidy"`, before: attributes{"motto": "tidy"}, after: attributes{"motto": "TIDY"}},
		"innerstill": {inputs: `"light": {"shade": "a"}`, before: light(40, "a", "e27"), after: light(40, "a", "gu10")},

		"changed": {`"height": 2`, attributes{"height": 2}, attributes{"height": 3, "aisle": "b2"}, `"height": 3`},
		"added":   {``, nil, attributes{"stocked": false}, `"stocked": false`},
		"pinned":  {`"aisle": "a1"`, nil, attributes{"aisle": "b2"}, `"aisle": "b2"`},
		"inner":   {`"light": {"shade": "a"}`, light(40, "a", "e27"), light(40, "b", "gu10"), `"light": {"shade": "b"}`},
		"removed": {`"height": 2, "light": {}`, attributes{"height": 2, "light": light(40, "", "")["light"]}, attributes{"height": 2}, `"height": 2`},
		"element": {`"rules": [{"port": 1}, {"port": 2}]`, rules(1, 2), rules(1), `"rules": [{"port": 1}]`},
		"entry": {
			`"tags": {"a": "1", "b": "2"}`, attributes{"tags": attributes{"a": "1", "b": "2"}},
			attributes{"tags": attributes{"a": "1", "c": "3"}}, `"tags": {"a": "1", "c": "3"}`,
		},
		"secret": {`"password": "open-sesame"`, attributes{"password": "open-sesame"}, attributes{"password": "swordfish"}, `"password": {"secret": "swordfish"}`},
		"hidden": {`"color": {"fn::secret": "vermilion"}`, attributes{"color": "vermilion"}, attributes{"color": "cerulean"}, `"color": {"secret": "cerulean"}`},
	}
	s, store := newShelfStack(t)
	s.KeepSecret("open-sesame", "swordfish", "vermilion", "cerulean")
	program, drifted := "resources:\n", map[string]string{}
	for name, c := range cases {
		store.put(name, c.before)
		program += fmt.Sprintf("  %s: {type: 'shop:Shelf', properties: {name: %[1]s, wood: oak, %s}}\n", name, c.inputs)
	}
	s.Up(program)
	for name, c := range cases {
		if store.put(name, c.after); c.drifted != "" {
			drifted[name] = "update"
		}
	}
	s.WantChanges(s.Run("refresh", "--skip-preview"), drifted)
	state := s.StateWithSecrets()
	for name, c := range cases {
		if c.drifted == "" {
			c.drifted = c.inputs
		}
		wantInputs(t, state, name, c.drifted)
	}
}
