package movedinputs

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// A remedy is a way to mend a fault at one field. The earlier ones are less likely to change the plan.
type remedy uint8

const (
	dropZero remedy = iota
	supplyWriteOnly
	dropComputed
	dropDefault
	noRemedy
)

// An edit applies a remedy wherever a field has it.
type edit struct {
	remedy remedy
	field  *shape.Node
	// top is the name of the outermost attribute around the field.
	top string
}

// mend takes out what a provider stores but does not accept, such as a zero below its minimum, or both of two fields
// that conflict. It keeps each edit that leaves fewer faults.
func (o Object) mend(config tfvalue.Value) (tfvalue.Value, diag.Diagnostics) {
	faults := o.Validate(config)
	try := func(edits ...edit) bool {
		next := o.apply(config, func(e edit) bool { return slices.Contains(edits, e) })
		left := o.Validate(next)
		if len(left) >= len(faults) {
			return false
		}
		config, faults = next, left
		return true
	}
	for helped := true; helped && len(faults) > 0; {
		helped = false
		edits := o.edits(config)
		for r := dropZero; r < noRemedy && !helped; r++ {
			// Most faults name their field, and a trial costs as much as the whole object.
			for _, blames := range []func(diag.Diagnostic, edit) bool{names, surrounds} {
				var blamed []edit
				for _, e := range edits {
					if e.remedy == r && slices.ContainsFunc(faults, func(d diag.Diagnostic) bool { return blames(d, e) }) {
						blamed = append(blamed, e)
						helped = try(e) || helped
					}
				}
				// Fields that need each other go only together.
				if helped = helped || len(blamed) > 1 && r < dropDefault && try(blamed...); helped {
					break
				}
			}
		}
	}
	return config, faults
}

func names(d diag.Diagnostic, e edit) bool {
	name := e.field.Schema.Name
	return len(d.Path) > 0 && d.Path[len(d.Path)-1].Key == name || strings.Contains(d.Summary, name) || strings.Contains(d.Detail, name)
}

func surrounds(d diag.Diagnostic, e edit) bool {
	return len(d.Path) == 0 || d.Path[0].Key == e.top || e.remedy <= supplyWriteOnly
}

func (o Object) edits(config tfvalue.Value) (all []edit) {
	seen := map[edit]bool{}
	o.apply(config, func(e edit) bool {
		if !seen[e] {
			seen[e], all = true, append(all, e)
		}
		return false
	})
	slices.Reverse(all) // so a name's prefix goes before the name
	return all
}

func (o Object) apply(config tfvalue.Value, chosen func(edit) bool) tfvalue.Value {
	var walk func(node *shape.Node, v tfvalue.Value, named handover.Arguments, top string) tfvalue.Value
	walk = func(node *shape.Node, v tfvalue.Value, named handover.Arguments, top string) tfvalue.Value {
		if v.Kind() == tfschema.Dynamic {
			return v
		}
		return v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value {
			child := node.Child(i)
			if v.Kind() != tfschema.Object {
				return walk(child, elem, ofElement(node, v, i, named), top)
			}
			if node == o.Root {
				top = child.Schema.Name
			}
			inside, isNamed := named[child.Schema.Name]
			switch r := remedyFor(child, elem, isNamed); {
			case r == noRemedy || !chosen(edit{r, child, top}):
				return walk(child, elem, inside, top)
			case r == supplyWriteOnly:
				return tfvalue.Unknown()
			}
			return tfvalue.Null()
		})
	}
	return walk(o.Root, config, o.Arguments, "")
}

func remedyFor(field *shape.Node, v tfvalue.Value, isNamed bool) remedy {
	switch s := field.Schema; {
	case !field.Input || !isOptional(s):
	case s.WriteOnly && v.IsNull():
		return supplyWriteOnly
	case v.IsNull():
	case isZero(v) || v.IsUnknown():
		return dropZero
	case s.Computed:
		return dropComputed
	case !isNamed:
		return dropDefault
	}
	return noRemedy
}
