package bridge

import (
	"cmp"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// omittedKey is a hidden output of an object that was too large to store whole along with an error. Later calls
// take the missing values from the stored inputs, a delete first reads the object, and a refresh stores it whole.
//
// The object travels in gRPC's headers. Under the default limit of 16 MiB, outputs are whole up to 11 MiB and an
// error's text is cut past 256 KiB. Under GRPC_GO_EXPERIMENTAL_ENABLE_8KB_DEFAULT_HEADER_LIST_SIZE, those are 3,800
// and 1,000 bytes. gRPC plans to make that its default and does not tell a server which limit applies, so for a CLI
// on a gRPC later than 1.85, a failed create of more than 3,800 bytes also writes a pending record. So does one
// whose ID does not fit.
const omittedKey = state.Key + "Omitted"

func isPartial(outputs *structpb.Struct) bool { return outputs.GetFields()[omittedKey] != nil }

// omission says which of an object's attributes may be left out. The name "" stands for its private data
// and its identity.
type omission func(attribute string) bool

// mayOmitAny is for a failed create, where the alternative is to store nothing.
func mayOmitAny(string) bool { return true }

// restorable is for a failed update. It allows what the stored inputs give back as it was before.
func (c *resourceCall) restorable(prior prc.Object, oldInputs *structpb.Struct) omission {
	config := c.stateGivenBy(oldInputs)
	return func(attribute string) bool {
		given := config.Get(attribute)
		return !given.IsNull() && given.Equal(valueOf(prior).Get(attribute))
	}
}

// stateGivenBy returns the part of an object's state that its stored inputs give.
func (c *resourceCall) stateGivenBy(stored *structpb.Struct) tfvalue.Value {
	return tfvalue.Value(normalize.WithoutWriteOnly(c.resource.Schema(), normalize.Value(c.storedConfig(stored).WithoutUnknowns())))
}

// storeWithin returns outputs of at most so many bytes, or nil. They are whole if those fit, and otherwise
// lack the largest attributes.
func (c *resourceCall) storeWithin(room int, object prc.Object, whole *structpb.Struct, mayOmit omission) *structpb.Struct {
	if fits(whole, room) {
		return whole
	}
	sizes := map[string]int{"": len(object.Private) + len(tfvalue.Value(object.Identity).JSON())}
	for _, field := range c.root.Fields {
		if name := field.Schema.Name; name != "id" && !slices.Contains(c.shape.Override.IDFrom, name) {
			sizes[name] = proto.Size(whole.GetFields()[field.Name])
		}
	}
	maps.DeleteFunc(sizes, func(name string, _ int) bool { return !mayOmit(name) })
	largestFirst := slices.SortedFunc(maps.Keys(sizes), func(a, b string) int { return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a, b)) })

	left := 0
	for _, size := range sizes {
		left += size
	}
	for _, name := range largestFirst {
		if name == "" {
			object.Private, object.Identity = nil, normalize.Null()
		} else {
			object = withValue(object, convert.WithBlocks(c.root, valueOf(object).With(name, tfvalue.Null())))
		}
		if left -= sizes[name]; left > room {
			continue
		}
		outputs := &structpb.Struct{Fields: editable(c.store(object, inputs{}).GetFields())}
		maps.DeleteFunc(outputs.Fields, func(_ string, v *structpb.Value) bool { return prop.IsNull(prop.Plain(v)) })
		if outputs.Fields[omittedKey] = structpb.NewBoolValue(true); fits(outputs, room) {
			return outputs
		}
	}
	return nil
}

// fits also finds outputs that cannot be sent at all.
func fits(outputs *structpb.Struct, room int) bool {
	if proto.Size(outputs) > room {
		return false
	}
	_, err := proto.Marshal(outputs)
	return err == nil
}

// withOmitted takes what storeWithin left out from the stored inputs.
func (c *resourceCall) withOmitted(object prc.Object, stored *structpb.Struct) prc.Object {
	return withValue(object, convert.WithBlocks(c.root, valueOf(object).FilledFrom(c.stateGivenBy(stored))))
}

// readOmitted is for a delete, which may need an output that no input gives. An object that is half made may not
// be readable, and must still be deleted.
func (c *resourceCall) readOmitted(object prc.Object) prc.Object {
	if read, err := c.reread(object, inputs{}, 0); err == nil && read.Exists() {
		return read
	}
	return object
}
