package state

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"io"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// MessageBytes is the most that the engine takes in one answer, less some for the answer's other fields.
const MessageBytes = 399 << 20

// packedValue is an attribute that cannot be an output.
type packedValue struct {
	// Gzip holds the value's JSON.
	Gzip   []byte `json:"gzip"`
	Secret bool   `json:"secret,omitempty"`
}

// EncodeToFit is Encode for outputs that must reach the engine in a message of at most limit bytes, and come
// back to the provider. It returns a warning for each output that it had to make null for that.
func EncodeToFit(s *shape.Shape, object prc.Object, inputs *structpb.Value, limit int) (*structpb.Struct, []convert.Problem) {
	f := fitter{shape: s, object: object, value: tfvalue.Value(object.Value)}
	for i, v := range f.value.Elems() {
		if tooDeepToRead(v) {
			f.remove(i, "is nested too deeply for a provider to read it back, so it is stored as null")
		} else if holdsMarker(v) {
			f.hide(i, pack(v), "holds one of the markers that Pulumi keeps for itself")
		}
	}
	outputs := f.encode()
	// No part of a value grows more than this on its way to a property, not even a secret one.
	const mostGrowth = 32
	if f.value.EncodedSize() > limit/mostGrowth {
		outputs = f.shrink(outputs, limit-proto.Size(inputs), limit)
	}
	var warnings []convert.Problem
	for i, field := range s.Root.Fields {
		if fate := f.fates[i]; fate != "" {
			warnings = append(warnings, convert.Problem{Path: prop.Path{{Key: field.Name}}, Reason: "the value " + fate})
		}
	}
	return outputs, warnings
}

// tooDeepToRead reports whether Go's JSON decoder, which every provider reads its state with, would refuse v.
// Terraform uses the same one, and so cannot take such a value at all.
func tooDeepToRead(v tfvalue.Value) bool {
	const around = 8 // levels that the envelope or the provider's state puts around it
	if !hasLongType(v) {
		return false
	}
	return !json.Valid(slices.Concat(bytes.Repeat([]byte("["), around), v.JSON(), bytes.Repeat([]byte("]"), around)))
}

// hasLongType spares ordinary values the encoding. Only a dynamic value can be deep, and then its type is long.
func hasLongType(v tfvalue.Value) bool {
	if v.Kind() == tfschema.Dynamic {
		return len(v.Text()) > convert.FoldDepth
	}
	return slices.ContainsFunc(v.Elems(), hasLongType)
}

// holdsMarker reports whether the engine would take part of v for an unknown, a secret or an asset, and so
// refuse or change it. A value that quotes a Pulumi stack can hold such a part.
func holdsMarker(v tfvalue.Value) bool {
	return v.Kind() == tfschema.String && prop.IsUnknownMarker(v.Text()) ||
		slices.Contains(v.Keys(), prop.SignatureKey) || slices.ContainsFunc(v.Elems(), holdsMarker)
}

// fitter takes attributes out of an object. It knows them by their position among the root's fields.
type fitter struct {
	shape  *shape.Shape
	object prc.Object
	// value is what is left of the object's.
	value  tfvalue.Value
	packed map[string]packedValue
	fates  map[int]string
}

func (f *fitter) encode() *structpb.Struct {
	f.object.Value = normalize.Value(f.value)
	return encode(f.shape, f.object, f.packed)
}

func (f *fitter) remove(i int, fate string) {
	if f.fates == nil {
		f.fates = map[int]string{}
	}
	name := f.value.Keys()[i]
	f.value, f.fates[i] = f.value.With(name, tfvalue.Null()), fate
	delete(f.packed, name)
}

// hide moves an attribute from the outputs to the envelope.
func (f *fitter) hide(i int, packed packedValue, reason string) {
	f.remove(i, reason+", so the output is null; the provider still gets the value")
	if f.packed == nil {
		f.packed = map[string]packedValue{}
	}
	f.packed[f.value.Keys()[i]] = packed
}

// shrink compresses attributes until the outputs leave room for the inputs, which a refresh sends beside them.
// It gives one up only if the outputs cannot be sent at all.
func (f *fitter) shrink(outputs *structpb.Struct, room, limit int) *structpb.Struct {
	large := f.largest(outputs, limit)
	for _, i := range large {
		if proto.Size(outputs) <= room {
			return outputs
		}
		// The envelope holds bytes in base64.
		if packed := pack(f.value.At(i)); len(packed.Gzip)*4/3 < f.sizeOf(i, outputs) {
			f.hide(i, packed, "is too large for Pulumi to carry")
			outputs = f.encode()
		}
	}
	// What a program can set goes last, as its loss would show as a change.
	for _, inputs := range []bool{false, true} {
		for _, i := range large {
			if proto.Size(outputs) > limit && f.shape.Root.Fields[i].Input == inputs {
				f.remove(i, "is too large for Pulumi to carry, even compressed, so it is stored as null")
				outputs = f.encode()
			}
		}
	}
	return outputs
}

// largest returns the attributes that count towards the limit, the largest first. An ID is never among them.
func (f *fitter) largest(outputs *structpb.Struct, limit int) []int {
	var large []int
	sizes := make([]int, len(f.shape.Root.Fields))
	for i, field := range f.shape.Root.Fields {
		if sizes[i] = f.sizeOf(i, outputs); sizes[i] > limit/1000 && field.Schema.Name != "id" {
			large = append(large, i)
		}
	}
	slices.SortStableFunc(large, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return large
}

// sizeOf also counts what an attribute keeps in the envelope, such as the overflow of a flattened list.
func (f *fitter) sizeOf(i int, outputs *structpb.Struct) int {
	return max(proto.Size(outputs.GetFields()[f.shape.Root.Fields[i].Name]), f.value.At(i).EncodedSize())
}

// pack drops the writer's errors: they can only come from the buffer, which has none.
func pack(v tfvalue.Value) packedValue {
	var buffer bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&buffer, gzip.BestSpeed)
	_, _ = writer.Write(v.JSON())
	_ = writer.Close()
	return packedValue{Gzip: buffer.Bytes(), Secret: v.HasSecret()}
}

// withPacked puts the packed attributes back, but for those whose output was edited since.
func withPacked(object tfvalue.Value, packed map[string]packedValue) (tfvalue.Value, error) {
	for name, p := range packed {
		if object.Get(name).Len() > 0 || object.Get(name).Text() != "" {
			continue
		}
		v, err := p.unpack()
		if err != nil {
			return object, damaged("secret")
		}
		object = object.With(name, v)
	}
	return object, nil
}

func (p packedValue) unpack() (tfvalue.Value, error) {
	reader, err := gzip.NewReader(bytes.NewReader(p.Gzip))
	if err != nil {
		return tfvalue.Null(), err
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		return tfvalue.Null(), err
	}
	v, err := tfvalue.FromJSON(text, nil)
	return v.WithSecret(p.Secret), err
}
