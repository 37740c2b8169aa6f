package bridge

import (
	"os"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/seam"
)

func petWithAnActionAndAList() Package {
	catalog := shapetest.Dog(shapetest.String("name"))
	catalog.Actions = shapetest.Types{"pet_bark": {shapetest.String("action"), shapetest.String("pin_code")}}
	catalog.Lists = shapetest.Types{"pet_dog": {shapetest.String("home_town")}}
	return Package{Upstream: seam.Started(&seam.Instance{Catalog: catalog, Close: func() {}})}
}

func TestAnAuthorsCommandsKnowActionsAndLists(t *testing.T) {
	t.Chdir(t.TempDir())
	pkg := petWithAnActionAndAList()
	pkg.Actions = map[string]override.Function{"pet_bark": {Fields: map[string]override.Field{"pin_code": {Name: "pin"}}}}
	pkg.Lists = map[string]override.Function{"pet_dog": {Fields: map[string]override.Field{"home_town": {Name: "town"}}}}
	schema := wantCommand(t, pkg, []string{"schema"}, 0, `"pet:index/runBark:runBark"`, "This is an action", `"pin"`, `"listInputs"`, `"town"`)
	clitest.Check(t, os.WriteFile("schema.json", []byte(schema), 0o600))
	wantCommand(t, pkg, []string{"compare", "schema.json"}, 0)
	wantCommand(t, petWithAnActionAndAList(), []string{"compare", "schema.json"}, 1, "pet:index/runBark:runBark", "pin")

	clitest.Check(t, os.MkdirAll("docs/actions", 0o700))
	clitest.Check(t, os.WriteFile("docs/actions/bark.md", []byte("# pet_bark\n\nMakes a [noise](sound.md).\n"), 0o600))
	wantCommand(t, pkg, []string{"docs", "--file", "docs.json", "docs"}, 0)
	wantCommand(t, pkg, []string{"schema", "--docs", "docs.json"}, 0, "Makes a ")

	pkg.Lists = map[string]override.Function{"pet_dog": {Omit: true}}
	if schema := wantCommand(t, pkg, []string{"schema"}, 0); strings.Contains(schema, "listInputs") {
		t.Error("the omitted list is in the schema")
	}
	pkg.Lists = map[string]override.Function{"pet_dog": {Token: "pet:index/dogs:dogs"}, "pet_cat": {}}
	wantCommand(t, pkg, []string{"schema"}, 1, `Lists["pet_dog"]: a list has its resource's token`, `Lists["pet_cat"]: the provider has no such list`)
}
