package sdktest

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pgavlin/goldmark/ast"
	"github.com/pulumi/pulumi/pkg/v3/codegen/nodejs"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

var typeScriptExample = regexp.MustCompile("(?s)```typescript\n(.*?)\n```")

func typeScriptExamples(pkg *schema.Package) (programs []string) {
	var text strings.Builder
	for _, r := range pkg.Resources {
		text.WriteString(r.Comment)
	}
	for _, f := range pkg.Functions {
		text.WriteString(f.Comment)
	}
	for _, match := range typeScriptExample.FindAllStringSubmatch(text.String(), -1) {
		programs = append(programs, match[1])
	}
	return programs
}

// wantDocsFitForTheRegistry takes an OpenStack plugin and what its docs command reported, and returns its TypeScript
// examples. The converter keeps only those that bind against the schema, and binding the schema checks each
// reference to a name.
func wantDocsFitForTheRegistry(t *testing.T, plugin, report string) []string {
	t.Helper()
	var described, inputs, converted, examples int
	_, err := fmt.Sscanf(regexp.MustCompile(`\d+ of \d+ inputs.*`).FindString(report),
		"%d of %d inputs have a description, and %d of %d examples", &described, &inputs, &converted, &examples)
	if err != nil || inputs < 1000 || described*100 < inputs*95 || examples < 200 || converted*100 < examples*90 {
		t.Errorf("want 95%% of the inputs described, and 90%% of the examples converted (%v)", err)
	}
	programs := typeScriptExamples(bind(t, run(t, "", plugin, "schema")))
	if len(programs)*100 < examples*90 {
		t.Errorf("the schema has only %d examples", len(programs))
	}

	// These have the idioms that OpenStack's own examples lack.
	file := filepath.Join(t.TempDir(), "docs.json")
	report = string(run(t, "", plugin, "docs", "testdata/docs", "--file", file, "--converter", clitest.Build(t, "../../cmd/planbridge-examples")))
	idioms := typeScriptExamples(bind(t, run(t, "", plugin, "schema", "--docs", file)))
	if want := strings.Count(string(read(t, "testdata/docs/resources/compute_instance_v2.md")), "```hcl"); len(idioms) != want {
		t.Errorf("got %d of %d examples:\n%s", len(idioms), want, report)
	}
	return append(programs, idioms...)
}

// checkTypes compiles programs against the SDK in a folder.
func checkTypes(t *testing.T, sdk string, programs []string) {
	t.Helper()
	dir := t.TempDir()
	clitest.Check(t, os.CopyFS(filepath.Join(dir, "sdk"), os.DirFS(sdk)))
	files := map[string][]byte{"tsconfig.json": []byte(`{"include": ["examples"], "compilerOptions": {
		"strict": true, "noEmit": true, "skipLibCheck": true, "target": "es2020", "lib": ["es2020"], "module": "commonjs",
		"types": ["node"], "paths": {"@pulumi/openstack": ["./sdk"]}}}`)}
	for i, program := range programs {
		files[fmt.Sprintf("examples/%d.ts", i)] = []byte(program)
	}
	writeFiles(t, dir, files)
	modules, err := nodeModules()
	clitest.Check(t, err)
	clitest.Check(t, os.Symlink(modules, filepath.Join(dir, "node_modules")))
	run(t, dir, clitest.Tool(t, toolchain.Node), "node_modules/typescript/bin/tsc")
}

// petWithDocs returns the pet provider's schema, with descriptions for its dog by attribute path.
func petWithDocs(t *testing.T, descriptions map[string]string) []byte {
	t.Helper()
	dir := t.TempDir()
	docs, err := json.Marshal(map[string]map[string]string{"format": {"version": "2"}, "resource pet_dog": descriptions})
	clitest.Check(t, err)
	writeFiles(t, dir, map[string][]byte{"docs.json": docs})
	return run(t, dir, petProvider(t), "schema", "--docs", "docs.json")
}

func TestEachSDKSpellsNamesItsOwnWay(t *testing.T) {
	t.Parallel()
	schemaJSON := petWithDocs(t, map[string]string{"name": "Mind the `toy` and the `pet_breed`."})
	typeScript, err := nodejs.GeneratePackage("planbridge", bind(t, schemaJSON), nil, nil, false, nil)
	clitest.Check(t, err)
	py, err := python.GeneratePackage("planbridge", bind(t, schemaJSON), nil, nil)
	clitest.Check(t, err)
	for want, sdk := range map[string]map[string][]byte{
		"Mind the Dog.toys and the getBreed.": typeScript,
		"Mind the toys and the get_breed.":    py,
		"Mind the Toys and the GetBreed.":     goSDK(t, schemaJSON),
	} {
		var got []string
		for _, content := range sdk {
			got = append(got, regexp.MustCompile(`Mind the.*`).FindAllString(string(content), -1)...)
		}
		if !slices.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

var pieces = []string{
	" ", " ", "\n", "\n", "\n\n", "\r", "\x00", "    ", "\t", "a", "`toy`", "pet_dog", "`", "`", "```", "~~~", "\\", "* ", "1. ", "> ", "~> ", "# ", "---",
	"[", "]", "](", ")", "]: ", "![", "javascript:a", "https://example.com/", "<", ">", "<script>", "<div>", "<b>", "<br>", "<code>", "</code>", "<!--", "-->",
	`<a href="javascript:a">`, "</a>", "{", "{{", "% examples %}}", "{{% ref #/a %}}", "{{< a >}}", "<!--Start PulumiCodeChooser -->", "## Import", "|",
}

var (
	styling      = regexp.MustCompile(`^</?(b|br)>$`)
	ownReference = regexp.MustCompile(`\{\{% ref #/resources/pet:\S+ %\}\}`)
	directive    = regexp.MustCompile(`\{\{ *[<%]|PulumiCodeChooser`)
)

var textRounds = flag.Int("text-rounds", 30, "how many schemas of random descriptions to try")

// Pulumi's own parser is the judge.
func TestRandomUpstreamTextStaysText(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range *textRounds {
		texts := map[string]string{}
		for _, path := range []string{"", "name", "legacy", "photo", "dog", "age", "tame", "tags", "collar", "summary", "chip"} {
			for range 1 + random.IntN(60) {
				texts[path] += pieces[random.IntN(len(pieces))]
			}
		}
		var spec schema.PackageSpec
		clitest.Check(t, json.Unmarshal(petWithDocs(t, texts), &spec))
		dog := spec.Resources["pet:index/dog:Dog"]
		dog.Properties[""] = schema.PropertySpec{Description: dog.Description}
		for path, text := range texts {
			if written := dog.Properties[path].Description; markupIn(written) != "" {
				t.Errorf("%q is markup in %q, from %q", markupIn(written), written, text)
			}
		}
	}
}

// markupIn returns the first part of a description that is neither text nor ours.
func markupIn(description string) (found string) {
	if found = directive.FindString(ownReference.ReplaceAllString(description, "name")); strings.Count(description, "\n\n## Import") > 1 {
		return "## Import"
	}
	source := []byte(description)
	_ = ast.Walk(schema.ParseDocs(source), func(n ast.Node, _ bool) (ast.WalkStatus, error) { // this returns no error
		switch n := n.(type) {
		case *ast.HTMLBlock:
			first := n.Lines().At(0)
			found = string(first.Value(source))
		case *ast.RawHTML:
			if first := n.Segments.At(0); !styling.Match(first.Value(source)) {
				found = string(first.Value(source))
			}
		case *ast.Link:
			if !strings.HasPrefix(string(n.Destination), "https://") {
				found = "a link to " + string(n.Destination)
			}
		}
		return ast.WalkContinue, nil
	})
	return found
}
