package state_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/state"
	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// carried stores a value, takes the outputs through the engine's encodings, and reads them back.
func carried(t *testing.T, s *shape.Shape, value tfvalue.Value, inputs *structpb.Value, limit int) (back tfvalue.Value, outputs *structpb.Struct, warnings string) {
	t.Helper()
	sent, problems := state.EncodeToFit(s, prc.Object{Value: normalize.Value(value)}, inputs, limit)
	wire, err := proto.Marshal(sent)
	outputs = &structpb.Struct{}
	if err != nil || len(wire) > limit || proto.Unmarshal(wire, outputs) != nil {
		t.Fatalf("the engine cannot take these %d bytes: %v", len(wire), err)
	}
	stored, err := state.Decode(s, "id", outputs)
	if err != nil {
		t.Fatal(err)
	}
	// As a provider reads it, with Go's JSON decoder.
	if _, err = tfvalue.FromJSON(tfvalue.Value(stored.Value).JSON(), nil); err != nil {
		t.Fatal(err)
	}
	return tfvalue.Value(stored.Value), outputs, fmt.Sprint(problems)
}

func TestAValueOfAnyDepthIsStored(t *testing.T) {
	s := dogShape(t, st.Of("any", tfschema.Dynamic))
	exact, _ := tfvalue.ParseNumber("2961068737224365485")
	for _, depth := range []int{convert.FoldDepth - 1, convert.FoldDepth, convert.FoldDepth + 1, 4990, 5000, 30_000} {
		for _, leaf := range []tfvalue.Value{tfvalue.String(`"[1]"`).WithSecret(true), exact} {
			content := leaf
			for range depth {
				content = tfvalue.Object(map[string]tfvalue.Value{"a": content})
			}
			value := tfvalue.ObjectOf(s.Root.Schema, []tfvalue.Value{tfvalue.Dynamic(content.ImpliedType(), content)})
			back, outputs, warnings := carried(t, s, value, nil, state.MessageBytes)
			version := prop.Get(outputs.GetFields()[state.Key], "v").GetNumberValue()
			if depth >= 5000 {
				if !back.Get("any").IsNull() || !strings.Contains(warnings, "any: the value is nested too deeply") {
					t.Errorf("at %d levels, the warnings are %s", depth, warnings)
				}
			} else if !bytes.Equal(back.JSON(), value.JSON()) || back.HasSecret() != leaf.IsSecret() || warnings != "[]" || (version == 2) != (depth >= convert.FoldDepth) {
				t.Errorf("at %d levels, %s came back changed, with version %v and the warnings %s", depth, leaf.JSON(), version, warnings)
			}
		}
	}
}

func TestAValueOfAnySizeLeavesOutputsThatTheEngineTakes(t *testing.T) {
	const limit = 100_000
	s := dogShape(t, st.Output(st.String("id")), st.Output(st.String("log")), st.String("script"))
	plain := func(size int) tfvalue.Value { return tfvalue.String(strings.Repeat("x", size)) }
	random := func(size int) tfvalue.Value {
		noise := make([]byte, size/2)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // it never fails
		return tfvalue.String(hex.EncodeToString(noise))
	}
	for name, c := range map[string]struct {
		log, script tfvalue.Value
		// hidden outputs are null, and lost ones are null for the provider too.
		hidden, lost string
	}{
		"all fits":                     {plain(60_000), plain(10_000), "", ""},
		"one is compressed":            {plain(5 * limit).WithSecret(true), plain(10_000), "log", ""},
		"room is left for the inputs":  {plain(10), plain(60_000), "script", ""},
		"what is computed is given up": {random(2 * limit), plain(3 * limit), "logscript", "log"},
	} {
		value := tfvalue.ObjectOf(s.Root.Schema, []tfvalue.Value{tfvalue.String("rex"), c.log, c.script})
		back, outputs, warnings := carried(t, s, value, structpb.NewStringValue(c.script.Text()), limit)
		for _, key := range value.Keys() {
			hidden, want := strings.Contains(c.hidden, key), value.Get(key)
			if key == c.lost {
				want = tfvalue.Null()
			}
			if got := back.Get(key); !got.Equal(want) || got.IsSecret() != want.IsSecret() ||
				prop.IsNull(outputs.GetFields()[key]) != hidden || strings.Contains(warnings, key+": ") != hidden {
				t.Errorf("%s: %s has %d bytes, and the warnings are %s", name, key, len(got.Text()), warnings)
			}
		}
	}
}

func TestAValueThatHoldsTheEnginesMarkersIsStored(t *testing.T) {
	s := dogShape(t, st.Of("tags", tfschema.Map))
	for key, text := range map[string]string{"a": prop.Unknown().GetStringValue(), prop.SignatureKey: "b"} {
		value := tfvalue.ObjectOf(s.Root.Schema, []tfvalue.Value{tfvalue.Map(map[string]tfvalue.Value{key: tfvalue.String(text)})})
		back, outputs, warnings := carried(t, s, value, nil, state.MessageBytes)
		if !bytes.Equal(back.JSON(), value.JSON()) || !prop.IsNull(outputs.GetFields()["tags"]) || !strings.Contains(warnings, "markers") {
			t.Errorf("%s came back as %s, with the warnings %s", value.JSON(), back.JSON(), warnings)
		}
	}
}
