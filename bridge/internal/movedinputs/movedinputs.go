// Package movedinputs works out a program's inputs for an object of Terraform's state.
//
// An import finds inputs by planning, which needs a configured provider and often its service. Here there is only
// validation. But the state was written for a configuration, so its own values plan no change.
package movedinputs

import (
	"github.com/planbridge/planbridge/bridge/internal/kept"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Object is what is known of one object.
type Object struct {
	Root  *shape.Node
	State tfvalue.Value
	// Arguments are those of its block in Terraform's configuration, or nil.
	Arguments handover.Arguments
	// Legacy says that SDKv2 wrote the state, and so a zero for each field that nobody set.
	Legacy bool
	// Validate returns the faults of a configuration.
	Validate func(config tfvalue.Value) diag.Diagnostics
}

// Config returns a configuration in which each write-only value that is needed is unknown, and its faults.
func (o Object) Config() (tfvalue.Value, diag.Diagnostics) {
	return o.mend(o.settable(o.Root, o.State, o.Arguments))
}

func (o Object) settable(node *shape.Node, v tfvalue.Value, named handover.Arguments) tfvalue.Value {
	if v.Kind() == tfschema.Dynamic {
		return v
	}
	return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
		child := node.Child(i)
		if v.Kind() != tfschema.Object {
			return o.settable(child, elem, ofElement(node, v, i, named))
		}
		inside, isNamed := named[child.Schema.Name]
		switch s := child.Schema; {
		case !child.Input:
			return tfvalue.Null()
		case s.WriteOnly && (s.Required || isNamed):
			return tfvalue.Unknown()
		case s.Required && elem.IsNull():
			return emptyOf(s)
		case !isNamed && isOptional(s) && o.looksUnset(child, elem, named != nil):
			return tfvalue.Null()
		}
		if elem = o.settable(child, elem, inside); !isNamed && child.Schema.Computed && !kept.Fits(child, elem) {
			return tfvalue.Null() // no program can give it, and a plan keeps it
		}
		return elem
	})
}

// ofElement returns what is named inside an element. The keys of a map are names to the configuration.
func ofElement(node *shape.Node, v tfvalue.Value, i int, named handover.Arguments) handover.Arguments {
	if v.Kind() == tfschema.Map && !node.Schema.IsBlock() {
		return named[v.StepTo(i).Key]
	}
	return named
}

// looksUnset holds for a value that a plan keeps or gives again. A value that is merely not named stays: it can be a
// default, but also one that the configuration has lost since the last apply.
func (o Object) looksUnset(field *shape.Node, v tfvalue.Value, surelyUnset bool) bool {
	s := field.Schema
	switch {
	case field.Override.AutoName != nil && !v.IsEmpty():
		return false // or it would get a new one
	case v.IsVacant() && (o.Legacy && !s.Computed || s.IsBlock()):
		return true
	case surelyUnset:
		// An executable's schema does not show which blocks, and which fields inside an attribute, SDKv2 computes.
		return s.Computed || o.Legacy && (isZero(v) || !o.Root.Schema.FromSDK && (s.IsBlock() || !s.Optional))
	}
	return s.Computed && (s.Deprecated != "" || o.Legacy && v.IsEmpty() && !v.IsVacant())
}

// emptyOf is for a required collection, which SDKv2 often stores as null.
func emptyOf(s *tfschema.Node) tfvalue.Value {
	switch s.Kind {
	case tfschema.Map:
		return tfvalue.Map(nil)
	case tfschema.List, tfschema.Set:
		return tfvalue.Sequence(s.Kind, nil)
	}
	return tfvalue.Null()
}

func isOptional(s *tfschema.Node) bool { return !s.Required && (!s.IsBlock() || s.MinItems == 0) }

func isZero(v tfvalue.Value) bool {
	return v.IsEmpty() || v.Kind() == tfschema.Bool && !v.True() || v.Kind() == tfschema.Number && v.Text() == "0"
}
