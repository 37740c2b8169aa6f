package sdktest

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/pkg/v3/codegen/cgstrings"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/fixture/hardnames"
	"github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/sdknames"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

var (
	seed     = flag.Uint64("seed", 1, "for the names that are drawn")
	drawn    = flag.Int("words", 30, "how many words to try as the names of types")
	families = flag.Int("families", 4, "how many groups of types with related names to try")
)

func schemaOf(t *testing.T, p *shape.Package) []byte {
	t.Helper()
	schemaJSON, err := pkgschema.Generate(p, pkgschema.Info{
		Version:  "1.0.0",
		Language: map[string]json.RawMessage{"go": fmt.Appendf(nil, `{"importBasePath": "%s/pet"}`, goSDKs)},
		Warn:     func(warning string) { t.Error(warning) },
	})
	clitest.Check(t, err)
	return schemaJSON
}

// locked returns the package that a provider is once its first lock is embedded.
func locked(t *testing.T, catalog *shapetest.Catalog) *shape.Package {
	t.Helper()
	mended, changes, err := sdknames.Mend(catalog.Package(t, shape.Rules{}))
	clitest.Check(t, err)
	t.Logf("%d names are mended", len(changes))
	text, err := lock.Write(mended)
	clitest.Check(t, err)
	file, err := lock.Parse(text)
	clitest.Check(t, err)
	return catalog.Package(t, shape.Rules{Lock: file})
}

// words returns those that the generators write today, and those that the languages have taken.
func words(t *testing.T) []string {
	plain := schemaOf(t, hardnames.Plain().Package(t, shape.Rules{}))
	all := slices.Concat(hardnames.Odd, hardnames.Taken)
	for _, sdk := range []map[string][]byte{goSDK(t, plain), typeScriptSDK(t, plain), pythonSDK(t, plain)} {
		all = append(all, hardnames.WordsIn(sdk)...)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func TestSDKsWorkWhateverTheFieldsAreCalled(t *testing.T) {
	t.Parallel()
	wantWorkingSDKs(t, schemaOf(t, locked(t, hardnames.WithFields(words(t)...))))
}

func TestSDKsWorkWhateverTheTypesAreCalled(t *testing.T) {
	t.Parallel()
	random, all := rand.New(rand.NewPCG(*seed/2, 0)), words(t)
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	all = all[:min(*drawn, len(all))]
	resources, functions := all[:len(all)/2], all[len(all)/2:]
	if *seed%2 == 1 { // so two seeds try each word as both
		resources, functions = functions, resources
	}
	catalog := hardnames.WithTypes(resources, functions)
	random = rand.New(rand.NewPCG(*seed, 1))
	for i := range *families {
		hardnames.AddFamily(catalog, random, fmt.Sprintf("kin%d", i), 10)
	}
	wantWorkingSDKs(t, schemaOf(t, locked(t, catalog)))
}

// wantWorkingSDKs compiles the SDKs. In the languages where that proves little, it also passes a value through every
// property, with a mock for the engine.
func wantWorkingSDKs(t *testing.T, schemaJSON []byte) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string][]byte{"schema.json": schemaJSON, "python.json": pythonNames(t, schemaJSON)})
	t.Run("go", func(t *testing.T) {
		sdk, packages := goSDK(t, schemaJSON), map[string]bool{}
		for name, code := range sdk {
			if path.Ext(name) == ".go" {
				packages[path.Join(goSDKs, path.Dir(name))] = true
			}
			if field := unexportedField.Find(code); field != nil {
				t.Errorf("%s has the field %s", name, field)
			}
		}
		goBuild(t, sdk, append([]string{"-gcflags=-e"}, slices.Sorted(maps.Keys(packages))...)...)
	})
	t.Run("typescript", func(t *testing.T) {
		run(t, dir, clitest.Tool(t, toolchain.Node), compileTypeScript(t, schemaJSON, "everything.ts"))
	})
	t.Run("python", func(t *testing.T) {
		program, err := filepath.Abs("testdata/python/everything.py")
		clitest.Check(t, err)
		cmd := exec.CommandContext(t.Context(), clitest.Tool(t, toolchain.Python), program)
		cmd.Dir = dir
		cmd.Env = append(cmd.Environ(), pythonEnv(t, schemaJSON)...)
		output(t, cmd)
	})
}

var unexportedField = regexp.MustCompile("\n\t[^\\p{Lu}\t/].* `pulumi:")

var anyName = regexp.MustCompile(`[\pL\w-]+`)

// pythonNames returns the generator's spelling of every name in a schema, and holds ours to it.
func pythonNames(t *testing.T, schemaJSON []byte) []byte {
	names := map[string]string{}
	for _, name := range anyName.FindAllString(string(schemaJSON), -1) {
		capital := cgstrings.UppercaseFirst(name)
		names[name], names[capital] = python.PyName(name), python.PyName(capital)
	}
	for name, want := range names {
		if got := shape.PythonName(name); got != want {
			t.Errorf("Python spells %s as %s, not %s", name, want, got)
		}
	}
	text, err := json.Marshal(names)
	clitest.Check(t, err)
	return text
}
