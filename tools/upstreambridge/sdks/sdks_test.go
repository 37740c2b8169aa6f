// Package sdks_test generates the C# and Java SDKs. Their generators compile only with this module's older Pulumi.
package sdks_test

import (
	"encoding/json"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"

	dotnet "github.com/pulumi/pulumi-dotnet/pulumi-language-dotnet/v3/codegen"
	"github.com/pulumi/pulumi-java/pkg/codegen/java"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/hardnames"
	"github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/sdknames"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// generate returns the files of both SDKs. The generators panic on two files of one name.
func generate(t *testing.T, schemaJSON []byte) map[string]string {
	t.Helper()
	// C#'s generator downloads the package's logo, which by default is on the internet.
	logo := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer logo.Close()
	bind := func() *schema.Package {
		var spec schema.PackageSpec
		clitest.Check(t, json.Unmarshal(schemaJSON, &spec))
		spec.LogoURL = logo.URL
		pkg, err := schema.ImportSpec(spec, nil, schema.ValidationOptions{})
		clitest.Check(t, err)
		return pkg
	}
	inCSharp, err := dotnet.GeneratePackage("planbridge", bind(), nil, nil)
	clitest.Check(t, err)
	inJava, err := java.GeneratePackage("planbridge", bind(), nil, nil, false, false)
	clitest.Check(t, err)
	files := map[string]string{}
	for language, sdk := range map[string]map[string][]byte{"csharp": inCSharp, "java": inJava} {
		for name, content := range sdk {
			files[language+"/"+name] = string(content)
		}
	}
	return files
}

func TestTheCSharpAndJavaSDKsHaveTheAuthorsNames(t *testing.T) {
	schemaJSON, err := exec.CommandContext(t.Context(),
		clitest.Build(t, "../../../internal/pulumi/pkgschema/testdata/pulumi-resource-pet"), "schema").Output()
	clitest.Check(t, err)
	files := generate(t, schemaJSON)
	for name, wanted := range map[string][]string{
		"csharp/Dog.cs":         {"public Output<bool?> IsTame ", "public Input<bool>? IsTame ", "public Output<string?> DogValue "},
		"csharp/Vet/Checkup.cs": {"class Checkup ", `"pet:vet/visit:Visit"`},
		"csharp/GetBreed.cs":    {"InvokeAsync(GetBreedArgs args", "Invoke(GetBreedInvokeArgs args"},

		"java/src/main/java/com/pulumi/pet/Dog.java":          {"Output<Optional<Boolean>> tame()"},
		"java/src/main/java/com/pulumi/pet/vet/Visit.java":    {"class Visit "},
		"java/src/main/java/com/pulumi/pet/PetFunctions.java": {" getBreed(GetBreedArgs args", " getBreedPlain(GetBreedPlainArgs args"},
	} {
		for _, want := range wanted {
			if !strings.Contains(files[name], want) {
				t.Errorf("%s has no %s", name, want)
			}
		}
	}
}

func TestTheCSharpAndJavaSDKsAreGeneratedWhateverThingsAreCalled(t *testing.T) {
	words := slices.Compact(slices.Sorted(slices.Values(slices.Concat(hardnames.Odd, hardnames.Taken))))
	for seed, catalog := range []*shapetest.Catalog{hardnames.WithTypes(words, nil), hardnames.WithTypes(nil, words), hardnames.WithFields(words...)} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		for _, stem := range []string{"ant", "bee", "cow"} {
			hardnames.AddFamily(catalog, random, stem, 10)
		}
		mended, _, err := sdknames.Mend(catalog.Package(t, shape.Rules{}))
		clitest.Check(t, err)
		schemaJSON, err := pkgschema.Generate(mended, pkgschema.Info{Version: "1.0.0"})
		clitest.Check(t, err)
		files := generate(t, schemaJSON)
		for _, resource := range mended.Types(shape.Resource) {
			_, class := shape.SplitToken(resource.Token)
			for _, name := range []string{"csharp/" + class + ".cs", "java/src/main/java/com/pulumi/pet/" + class + ".java"} {
				if !strings.Contains(files[name], `"`+resource.Token+`"`) {
					t.Errorf("%s does not register %s", name, resource.Token)
				}
			}
		}
	}
}
