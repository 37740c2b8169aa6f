package normalize

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

func TestALargeSetPairsItsElementsAsAScanWould(t *testing.T) {
	text := func(name string, computed bool) *tfschema.Node {
		return &tfschema.Node{Name: name, Kind: tfschema.String, Optional: true, Computed: computed}
	}
	nested := func(kind tfschema.Kind) *tfschema.Node {
		return &tfschema.Node{Name: kind.String(), Kind: kind, Form: tfschema.Block, Elem: tfschema.NewObject(text("host", false), text("port", true))}
	}
	object := tfschema.NewObject(text("uid", true), nested(tfschema.List), nested(tfschema.Map), nested(tfschema.Set))
	random, paired := rand.New(rand.NewPCG(1, 2)), 0
	for range 20 {
		var elems []tfvalue.Value
		for range 4 * mostToScan {
			elems = append(elems, drawSmall(random, object))
		}
		prior := tfvalue.Set(elems...)
		partner, left := setPartners(object, prior), slices.Clone(prior.Elems())
		for range prior.Len() {
			configured, want := drawSmall(random, object), tfvalue.Null()
			if i := slices.IndexFunc(left, func(v tfvalue.Value) bool { return couldYield(object, configured, v) }); i >= 0 {
				want, paired = left[i], paired+1
				left = slices.Delete(left, i, i+1)
			}
			if got := partner(0, configured); !got.Equal(want) {
				t.Fatalf("%s is paired with %s, want %s", configured.JSON(), got.JSON(), want.JSON())
			}
		}
	}
	if paired < 100 {
		t.Errorf("only %d elements had a partner", paired)
	}
}

// drawSmall draws from so few values that they often agree.
func drawSmall(random *rand.Rand, node *tfschema.Node) tfvalue.Value {
	either := func() string { return []string{"a", "b"}[random.IntN(2)] }
	var parts []tfvalue.Value
	for _, field := range node.Fields {
		parts = append(parts, drawSmall(random, field))
	}
	switch {
	case node.Kind == tfschema.Object:
		return tfvalue.ObjectOf(node, parts)
	case node.Kind == tfschema.String && random.IntN(2) == 0:
		return tfvalue.Null()
	case node.Kind == tfschema.String:
		return tfvalue.String(either())
	}
	entries := map[string]tfvalue.Value{}
	for range random.IntN(5) / 2 {
		parts = append(parts, drawSmall(random, node.Elem))
		entries[either()] = parts[len(parts)-1]
	}
	if node.Kind == tfschema.Map {
		return tfvalue.Map(entries)
	}
	return tfvalue.Sequence(node.Kind, parts)
}
