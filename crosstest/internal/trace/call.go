package trace

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Method is a call of the provider protocol.
type Method string

// The methods that are recorded.
const (
	Configure Method = "ConfigureProvider"
	Validate  Method = "ValidateResourceConfig"
	Upgrade   Method = "UpgradeResourceState"
	Plan      Method = "PlanResourceChange"
	Apply     Method = "ApplyResourceChange"
	Read      Method = "ReadResource"
	Import    Method = "ImportResourceState"
)

// The names of the fields that the comparison has rules for.
const (
	Config         = "Config"
	PriorState     = "PriorState"
	PlannedState   = "PlannedState"
	PlannedPrivate = "PlannedPrivate"
	PriorPrivate   = "PriorPrivate"
)

// Call is one call that reached the provider.
type Call struct {
	Method Method
	// RPC is the engine's request that led to the call. It is nil under Terraform.
	RPC *RPC
	// Fields has the request, then whatever an embedded provider's own functions saw.
	Fields []Field
	// Ran names those functions, in order.
	Ran []string
	// State is the state or plan in the answer.
	State Field
	// Errors are those of a plan or an apply, in the form that Terraform's have.
	Errors []string
	// Replaces has the paths that a plan says force a replacement if they change.
	Replaces []tfvalue.Path
	// Sensitive has what the provider's own schema flags in the resource.
	Sensitive []Place
	// Timeouts says that the resource has the SDK's timeouts block.
	Timeouts bool
	// LacksIdentity says that a read is of an object without the identity that its type has.
	LacksIdentity bool
}

// RPC is one request of the Pulumi engine. Calls of the same request point at the same RPC.
type RPC struct{ Name string }

// Field returns a field by name.
func (c *Call) Field(name string) Field {
	for _, f := range c.Fields {
		if f.Name == name {
			return f
		}
	}
	if c.State.Name == name {
		return c.State
	}
	return Field{}
}

// Operation returns create, read, update or delete.
func (c *Call) Operation() string {
	switch {
	case c.Method == Read:
		return "read"
	case c.Field(PriorState).isNull():
		return "create"
	case c.Field(Config).isNull():
		return "delete"
	}
	return "update"
}

// Only returns the calls of one method.
func Only(method Method, calls []*Call) []*Call {
	return slices.DeleteFunc(slices.Clone(calls), func(c *Call) bool { return c.Method != method })
}

// Field is a named value, decoded only when it is needed: most are equal byte for byte.
type Field struct {
	Name string
	// Raw is the value's encoding, if it came in one.
	Raw    []byte
	decode func() (cty.Value, error)
}

// Value returns the field's value. One that cannot be decoded is a string that says why.
func (f Field) Value() cty.Value {
	if f.decode == nil {
		return cty.NullVal(cty.DynamicPseudoType)
	}
	v, err := f.decode()
	if err != nil {
		return cty.StringVal(fmt.Sprintf("undecodable (%v): %q", err, f.Raw))
	}
	return v
}

func (f Field) isNull() bool { return len(f.Raw) <= len("null") && f.Value().IsNull() }

// Known returns a field that holds v.
func Known(name string, v cty.Value) Field {
	return Field{Name: name, decode: func() (cty.Value, error) { return v, nil }}
}

func dynamicField(name string, v *tfprotov6.DynamicValue, of cty.Type) Field {
	switch {
	case v == nil || len(v.MsgPack)+len(v.JSON) == 0:
		return Field{Name: name}
	case len(v.MsgPack) == 0:
		return Field{name, v.JSON, func() (cty.Value, error) { return ctyjson.Unmarshal(v.JSON, of) }}
	}
	return Field{name, v.MsgPack, func() (cty.Value, error) { return msgpack.Unmarshal(v.MsgPack, of) }}
}

// jsonField reads data that has no schema, such as private data.
func jsonField(name string, data []byte) Field {
	if len(data) == 0 {
		return Field{Name: name}
	}
	return Field{name, data, func() (cty.Value, error) {
		if !json.Valid(data) {
			return cty.StringVal(fmt.Sprintf("%q", data)), nil
		}
		var v ctyjson.SimpleJSONValue
		err := v.UnmarshalJSON(data)
		return v.Value, err
	}}
}

// storedField reads stored state. Today's type, where it still fits, tells sets from lists.
func storedField(name string, data []byte, today cty.Type) Field {
	plain := jsonField(name, data)
	return Field{name, data, func() (cty.Value, error) {
		v := plain.Value()
		if v.Type().IsObjectType() && v.LengthInt() == len(today.AttributeTypes()) {
			if typed, err := ctyjson.Unmarshal(data, today); err == nil {
				return typed, nil
			}
		}
		return v, nil
	}}
}
