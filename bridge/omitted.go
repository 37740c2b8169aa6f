package bridge

import (
	"cmp"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/state"
	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// omittedKey is a hidden output of an object that was too large to store whole along with an error.
const omittedKey = state.Key + "Omitted"

// omission says which of an object's attributes may be left out. The name "" stands for its private data
// and its identity.
type omission func(attribute string) bool

// mayOmitAny is for a failed create, where the alternative is to store nothing.
func mayOmitAny(string) bool { return true }

// restorable is for a failed update. It allows what the stored inputs give back as it was before.
func (c *resourceCall) restorable(prior lifecycle.Object, oldInputs *structpb.Struct) omission {
	config := c.storedConfig(oldInputs)
	return func(attribute string) bool {
		given := config.Get(attribute)
		return !given.IsNull() && given.Equal(prior.Value.Get(attribute))
	}
}

func (c *resourceCall) storedConfig(inputs *structpb.Struct) tfvalue.Value {
	config, _ := convert.StoredInputs(c.root, prop.Object(inputs.GetFields())) // what does not fit stays out
	return tfrules.WithoutWriteOnly(c.root.Schema, tfrules.WithoutUnknowns(config))
}

// storeWithin returns outputs of at most so many bytes, or nil. They are whole if those fit, and otherwise
// lack the largest attributes.
func (c *resourceCall) storeWithin(room int, object lifecycle.Object, whole *structpb.Struct, mayOmit omission) *structpb.Struct {
	if fits(whole, room) {
		return whole
	}
	sizes := map[string]int{"": len(object.Private) + len(object.Identity.JSON())}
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
			object.Private, object.Identity = nil, tfvalue.Null()
		} else {
			object.Value = tfrules.Blocks(c.root.Schema, object.Value.With(name, tfvalue.Null()))
		}
		if left -= sizes[name]; left > room {
			continue
		}
		outputs := &structpb.Struct{Fields: editable(c.store(object).GetFields())}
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

// loadWhole is load, with what storeWithin left out taken from the stored inputs, which come first.
func (c *resourceCall) loadWhole(id string, outputs *structpb.Struct, inputs ...*structpb.Struct) (lifecycle.Object, error) {
	object, err := c.load(id, outputs, inputs...)
	if err != nil || outputs.GetFields()[omittedKey] == nil {
		return object, err
	}
	config := c.storedConfig(inputs[0])
	object.Value = tfrules.Blocks(c.root.Schema, object.Value.MapElems(func(i int, stored tfvalue.Value) tfvalue.Value {
		if given := config.At(i); !given.IsNull() && !tfrules.Drifted(tfvalue.Null(), stored) {
			return given
		}
		return stored
	}))
	c.learn(object.Value)
	return object, nil
}

// loadForDelete also reads such an object, since a delete may need an output that no input gives.
func (c *resourceCall) loadForDelete(id string, outputs, inputs *structpb.Struct) (lifecycle.Object, error) {
	object, err := c.loadWhole(id, outputs, inputs)
	if err != nil || outputs.GetFields()[omittedKey] == nil {
		return object, err
	}
	// An object that is half made may not be readable, and must still be deleted.
	if read, err := c.resource.Read(c.ctx, object, 0); err == nil && read.Exists() {
		read.Value = c.conceal(secrecy.Copy(object.Value, read.Value))
		object = read
	}
	return object, nil
}
