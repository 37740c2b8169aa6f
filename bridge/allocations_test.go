package bridge_test

import (
	"testing"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/internal/fixture/workload"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

var guarded = [...]struct {
	name    string
	program workload.Program
}{{"flat", workload.Flat()}, {"nested", workload.Nested(3)}, {"set1000", workload.Set(1000)}, {"map1000", workload.Map(1000)}}

// conversions are what every request runs. Each may allocate so many times for the guarded workloads,
// which is about a tenth more than it does.
var conversions = []struct {
	name   string
	run    func(*converted)
	limits [len(guarded)]float64
}{
	{"inputs", func(c *converted) { convert.Inputs(c.shape.Root, c.inputs) }, [...]float64{10, 710, 4400, 15}},
	{"propose", func(c *converted) {
		normalize.ProposedNew(tfschema.Seal(c.shape.Root.Schema), c.object.Value, normalize.Value(c.config))
	}, [...]float64{4, 1100, 12100, 4}},
	{"to msgpack", func(c *converted) { tfvalue.Value(c.object.Value).Msgpack() }, [...]float64{4, 4, 4, 4}},
	{"from msgpack", func(c *converted) { _, _ = tfvalue.FromMsgpack(c.msgpack, c.shape.Root.Schema, c.config) }, [...]float64{11, 710, 4400, 9}},
	{"to JSON", func(c *converted) { tfvalue.Value(c.object.Value).JSON() }, [...]float64{3, 3, 3, 3}},
	{"store", func(c *converted) { state.Encode(c.shape, c.object) }, [...]float64{69, 1400, 12100, 2200}},
	{"load", func(c *converted) { _, _ = state.Decode(c.shape, "id", c.outputs) }, [...]float64{60, 810, 9900, 49}},
}

// converted is one resource in each of its forms.
type converted struct {
	shape   *shape.Shape
	inputs  *structpb.Value
	config  tfvalue.Value
	object  prc.Object
	msgpack []byte
	outputs *structpb.Struct
}

func convertAll(t testing.TB, program workload.Program) *converted {
	t.Helper()
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	instance, err := seam.Unseal(sdkv2.New(workload.Bench)).Start(t.Context(), seam.Options{Log: func(seam.Level, string) {}})
	check(err)
	t.Cleanup(instance.Close)
	shapes, err := shape.NewPackage(instance.Catalog, shape.Rules{Name: "bench"})
	check(err)
	given := program.Inputs(0)
	given["name"] = "name"
	inputs, err := structpb.NewStruct(given)
	check(err)
	c := &converted{inputs: structpb.NewStructValue(inputs)}
	c.shape, err = shapes.Lookup(program.Token)
	check(err)
	config, problems := convert.Inputs(c.shape.Root, c.inputs)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	c.config, c.msgpack = config, config.With("id", tfvalue.String("id")).Msgpack()
	value, err := tfvalue.FromMsgpack(c.msgpack, c.shape.Root.Schema, tfvalue.Null())
	check(err)
	c.object.Value = normalize.Value(value)
	c.outputs = state.Encode(c.shape, c.object)
	_, err = state.Decode(c.shape, "id", c.outputs)
	check(err)
	return c
}

func TestTheHotConversionsAllocateNoMoreThanTheyDid(t *testing.T) {
	for i, w := range guarded {
		c := convertAll(t, w.program)
		for _, conversion := range conversions {
			if got := testing.AllocsPerRun(10, func() { conversion.run(c) }); got > conversion.limits[i] {
				t.Errorf("%s, %s: %v allocations, and the limit is %v", conversion.name, w.name, got, conversion.limits[i])
			}
		}
	}
}

func BenchmarkConversions(b *testing.B) {
	for _, w := range guarded {
		c := convertAll(b, w.program)
		for _, conversion := range conversions {
			b.Run(w.name+"/"+conversion.name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					conversion.run(c)
				}
			})
		}
	}
}
