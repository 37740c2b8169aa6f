package state

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// pulumi-terraform-bridge's delta mirrors its outputs. Each part of it is an object with one of these keys:
//
//	obj      an object: "ps" has its properties' deltas, "renamed" their Terraform names where those
//	         are not snake_case, and "ignored" the properties that Terraform never had
//	map, arr a map, or a list or set: "el" has the elements' deltas, by key or position
//	plu      a flattened list: null is the empty one, and "i" is the only element's delta
//	num      a number in a string
//	replace  "raw" is the Terraform value, whatever the output says
//
// A primitive or a null has none. Where there is no delta, because an older release wrote the state or a
// hand edit added the part, the schema is the guide. What fits neither is passed on for an upgrader.

// peerObject reads an object's properties. Of the schemas, any of which may be nil, the first that knows a
// property describes it.
func peerObject(delta *structpb.Value, fields prop.Fields, schemas ...*shape.Node) tfvalue.Value {
	deltas := prop.Get(delta, "ps")
	ignored := prop.Get(delta, "ignored").GetListValue().AsSlice()
	values := make(map[string]tfvalue.Value, len(fields))
	for _, keys := range []prop.Fields{fields, deltas.GetStructValue().GetFields()} {
		for key := range keys {
			name, field := shape.Snake(key), peerField(key, schemas)
			if delta == nil && field != nil {
				name = field.Schema.Name
			}
			name = cmp.Or(prop.Get(prop.Get(delta, "renamed"), key).GetStringValue(), name)
			if _, done := values[name]; !done && !strings.HasPrefix(key, "__") && !slices.Contains(ignored, any(key)) {
				values[name] = peerPart(delta, prop.Get(deltas, key), field, fields[key])
			}
		}
	}
	return tfvalue.Object(values)
}

func peerField(key string, schemas []*shape.Node) *shape.Node {
	for _, object := range schemas {
		if object == nil {
			continue
		}
		if field := object.Field(key); field != nil {
			return field
		}
		if field := convert.FormerField(object, key); field != nil {
			return field
		}
	}
	return nil
}

// peerPart reads a property or an element, given its parent's delta and its own.
func peerPart(parent, delta *structpb.Value, node *shape.Node, v *structpb.Value) tfvalue.Value {
	if delta = prop.Plain(delta); len(delta.GetStructValue().GetFields()) == 0 {
		if delta = nil; parent != nil && !holdsObject(v) {
			return convert.Untyped(v)
		}
	}
	v, secret := prop.Reveal(v)
	value := peerValue(delta, node, v)
	return value.WithSecret(secret || value.IsSecret())
}

func peerValue(delta *structpb.Value, node *shape.Node, v *structpb.Value) tfvalue.Value {
	if whole := prop.Get(delta, "replace"); whole != nil {
		return convert.Untyped(prop.Get(whole, "raw")).WithSecret(convert.Untyped(v).HasSecret())
	}
	if flattened := prop.Get(delta, "plu"); flattened != nil && v.GetListValue() == nil {
		return peerFlattened(flattened, node, v)
	}
	if number, ok := tfvalue.ParseNumber(v.GetStringValue()); prop.Get(delta, "num") != nil && ok {
		return number
	}
	kind := tfschema.None
	if node != nil && delta == nil {
		kind = node.Schema.Kind
	}
	switch {
	case (kind == tfschema.List || kind == tfschema.Set) && v.GetListValue() == nil:
		// SDKv2 takes a computed list that is null for one that is still to be computed.
		if prop.IsNull(v) && !node.Schema.IsBlock() && (!node.Flatten || !node.Schema.Computed) {
			return tfvalue.Null()
		}
		return peerFlattened(nil, node, v)
	case prop.Signature(v) != "":
		// pulumi-terraform-bridge stores an asset in place of the string that the provider got. Only its hash reaches us.
		return tfvalue.String(prop.Get(v, "hash").GetStringValue())
	case kind == tfschema.Dynamic && !prop.IsNull(v):
		content := convert.Untyped(v)
		return tfvalue.Dynamic(content.ImpliedType(), content)
	case v.GetListValue() != nil:
		return peerList(prop.Get(delta, "arr"), node, v)
	case v.GetStructValue() == nil:
		return convert.Untyped(v)
	case prop.Get(delta, "obj") != nil || kind == tfschema.Object:
		return peerObject(prop.Get(delta, "obj"), v.GetStructValue().GetFields(), node)
	}
	return peerMap(prop.Get(delta, "map"), node, v)
}

func peerFlattened(delta *structpb.Value, node *shape.Node, v *structpb.Value) tfvalue.Value {
	if prop.IsNull(v) {
		return tfvalue.Tuple()
	}
	return tfvalue.Tuple(peerPart(delta, prop.Get(delta, "i"), elemOf(node), v))
}

func peerList(delta *structpb.Value, node *shape.Node, v *structpb.Value) tfvalue.Value {
	elems := make([]tfvalue.Value, len(v.GetListValue().GetValues()))
	for i := range elems {
		elem := elemOf(node)
		if node != nil && node.Schema.Kind == tfschema.Tuple && i < len(node.Fields) {
			elem = node.Fields[i]
		}
		elems[i] = peerPart(delta, prop.Get(prop.Get(delta, "el"), strconv.Itoa(i)), elem, prop.At(v, i))
	}
	return tfvalue.Tuple(elems...)
}

func peerMap(delta *structpb.Value, node *shape.Node, v *structpb.Value) tfvalue.Value {
	entries := map[string]tfvalue.Value{}
	for key, entry := range v.GetStructValue().GetFields() {
		if key != convert.DefaultsKey || entry.GetListValue() == nil {
			entries[key] = peerPart(delta, prop.Get(prop.Get(delta, "el"), key), elemOf(node), entry)
		}
	}
	return tfvalue.Object(entries)
}
