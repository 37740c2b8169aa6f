package sdktest

import (
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	. "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// bindExecutable binds what the CLI gets for an unmodified provider, and returns how many resources it has.
func bindExecutable(t testing.TB, tool *toolchain.Tool) int {
	t.Helper()
	plugin := clitest.Build(t, "../../cmd/pulumi-resource-planbridge")
	stack := clitest.New(t)
	stack.WriteProgram("")
	return len(bind(t, []byte(stack.Run("package", "get-schema", plugin, clitest.Tool(t, tool)).Stdout)).Resources)
}

func TestPublishedProvidersBind(t *testing.T) {
	t.Parallel()
	for tool, want := range map[*toolchain.Tool]int{toolchain.RandomProvider: 10, toolchain.TLSProvider: 4, toolchain.PostgreSQLProvider: 15} {
		if got := bindExecutable(t, tool); got != want {
			t.Errorf("%s has %d resources, want %d", clitest.Tool(t, tool), got, want)
		}
	}
}

// BenchmarkBindAWS is too slow for a test. It fails as one would.
func BenchmarkBindAWS(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(float64(bindExecutable(b, toolchain.AWSProvider)), "resources")
	}
}

func TestAwkwardNamesBind(t *testing.T) {
	fields := func() Fields {
		return Fields{
			String("id"), String("urn"), String("pulumi"), String("version"), String("__x"), String("a1"), String("a_1"),
			Of("any", tfschema.Dynamic), Of("pair", tfschema.Tuple), Object("empty"), Object("odd key/%", String("x y"), String("1")),
			Blocks("house", String("id"), String("urn"), String("pulumi"), Blocks("door")), Blocks("house_door", String("b")),
		}
	}
	types := Types{"pet": nil, "pet_dog": fields(), "pet_dog_house": fields(), "pet_doghouse": nil, "pet_provider": nil, "pet_3d": nil, "pet_get_dog": nil}
	catalog := &Catalog{
		Settings: fields(), Resources: types, DataSources: types, Ephemerals: types, Actions: types, Lists: types,
		Signatures: map[string]*tfschema.Function{
			"get_dog": {Return: Object("", String("a"))},
			"dog":     {Parameters: Fields{String(""), Object("a", String("b"))}, Variadic: String("a"), Return: Of("", tfschema.Dynamic)},
		},
	}
	schemaJSON, err := pkgschema.Generate(catalog.Package(t, shape.Rules{Name: "my-pet", Prefix: "pet"}), pkgschema.Info{Version: "1.0.0"})
	clitest.Check(t, err)
	pkg := bind(t, schemaJSON)
	if len(pkg.Resources) != len(types) || len(pkg.Functions) != 3*len(types)+2+methods {
		t.Errorf("got %d resources and %d functions", len(pkg.Resources), len(pkg.Functions))
	}
}

// The CLI binds a schema and writes it out again for the generator, whose warnings the user sees.
func TestASchemaBindsWithNoWarningAsTheCLIPassesItOn(t *testing.T) {
	catalog := &Catalog{Settings: Fields{String("region")}, Resources: Types{"pet_dog": {Blocks("toy", String("kind"))}}}
	schemaJSON, err := pkgschema.Generate(catalog.Package(t, shape.Rules{Name: "pet"}), pkgschema.Info{Version: "1.0.0"})
	clitest.Check(t, err)
	passedOn, err := bind(t, schemaJSON).MarshalJSON()
	clitest.Check(t, err)
	if got := len(bind(t, passedOn).Provider.Methods); got != methods {
		t.Errorf("the provider has %d methods, want %d", got, methods)
	}
}

// methods counts the provider's terraformConfig, which is among the functions.
const methods = 1

func TestEveryOpenStackTypeBinds(t *testing.T) {
	t.Parallel()
	pkg := bind(t, run(t, "", clitest.Build(t, "../../examples/openstack/pulumi-resource-openstack"), "schema"))
	if len(pkg.Resources) != 108 || len(pkg.Functions) != 61+methods {
		t.Errorf("got %d resources and %d data sources", len(pkg.Resources), len(pkg.Functions))
	}
}
