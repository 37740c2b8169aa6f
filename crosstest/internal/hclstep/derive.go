package hclstep

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/crosstest/internal/outline"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Registration is what a Pulumi program says of a resource.
type Registration struct {
	Inputs *structpb.Struct
	Options
}

// Options are a resource's options, under the names that Pulumi YAML has for them.
type Options struct {
	IgnoreChanges       []string          `yaml:"ignoreChanges,omitempty"`
	DeleteBeforeReplace *bool             `yaml:"deleteBeforeReplace,omitempty"`
	Timeouts            map[string]string `yaml:"customTimeouts,omitempty"`
	Import              string            `yaml:"import,omitempty"`
}

// Inputs derives the inputs that a block's body stands for.
func (s *Scope) Inputs(root *shape.Node, body *hclsyntax.Body) (*structpb.Struct, error) {
	d := deriver{scope: s.context}
	return d.inputs(root, body), d.err
}

// Resource derives a resource's inputs, and the options that stand for its lifecycle and timeouts.
func (s *Scope) Resource(root *shape.Node, r *Resource) (Registration, error) {
	d := deriver{scope: s.context}
	body := *r.Body
	body.Attributes = maps.Clone(body.Attributes)
	delete(body.Attributes, "depends_on")
	derived := Registration{Inputs: d.inputs(root, &body)}
	if r.Import != nil {
		derived.Import = d.text(r.Import)
	}
	derived.IgnoreChanges = IgnoreChanges(root, r.Ignored)
	for _, block := range r.Body.Blocks {
		if field := root.Attribute(block.Type); field != nil && field.Schema.Timeouts {
			derived.Timeouts = d.timeouts(block.Body.Attributes)
		} else if block.Type == "lifecycle" {
			derived.DeleteBeforeReplace = d.order(block.Body.Attributes)
		}
	}
	return derived, d.err
}

// deriver turns HCL into what a Pulumi program would say. It keeps the first error.
type deriver struct {
	scope *hcl.EvalContext
	err   error
}

func (d *deriver) value(expr hcl.Expression, scope *hcl.EvalContext) cty.Value {
	v, diags := expr.Value(scope)
	if diags.HasErrors() && d.err == nil {
		d.err = diags
	}
	return v
}

func (d *deriver) text(expr hcl.Expression) string {
	return prop.Plain(Spell(&shape.Node{Schema: &tfschema.Node{Kind: tfschema.String}}, d.value(expr, d.scope))).GetStringValue()
}

func (d *deriver) inputs(root *shape.Node, body *hclsyntax.Body) *structpb.Struct {
	return &structpb.Struct{Fields: spellFields(root, cty.ObjectVal(d.body(root, body, d.scope)))}
}

// body gives what is written and no more: blocks in the order of the source, nothing for what is absent.
func (d *deriver) body(node *shape.Node, body *hclsyntax.Body, scope *hcl.EvalContext) map[string]cty.Value {
	fields := map[string]cty.Value{}
	for name, attribute := range body.Attributes {
		fields[name] = d.value(attribute.Expr, scope)
	}
	for _, block := range body.Blocks {
		name := outline.NameOf(block)
		if name == "lifecycle" && node.Attribute(name) == nil {
			continue
		}
		field, earlier := node.Attribute(name), fields[name].Type() != cty.NilType
		elems, known := d.expand(field, block, scope)
		switch {
		case !known || earlier && !fields[name].IsKnown():
			fields[name] = cty.DynamicVal
		case field != nil && field.Schema.Kind == tfschema.Object && len(elems) == 1:
			fields[name] = elems[0]
		case field != nil && field.Schema.Kind == tfschema.Map && name == block.Type && len(block.Labels) == 1:
			entries := map[string]cty.Value{block.Labels[0]: elems[0]}
			if earlier {
				maps.Copy(entries, fields[name].AsValueMap())
			}
			fields[name] = cty.ObjectVal(entries)
		case earlier && fields[name].Type().IsTupleType():
			fields[name] = cty.TupleVal(append(fields[name].AsValueSlice(), elems...))
		default:
			fields[name] = cty.TupleVal(elems)
		}
	}
	return fields
}

// expand returns the objects that a block stands for: one, unless it is dynamic.
func (d *deriver) expand(field *shape.Node, block *hclsyntax.Block, scope *hcl.EvalContext) (elems []cty.Value, known bool) {
	if field != nil {
		field = field.Innermost()
	}
	over := block.Body.Attributes["for_each"]
	if block.Type != "dynamic" || over == nil || len(block.Labels) != 1 || len(block.Body.Blocks) != 1 {
		return []cty.Value{cty.ObjectVal(d.body(field, block.Body, scope))}, true
	}
	collection, _ := d.value(over.Expr, scope).Unmark()
	if !collection.IsKnown() || collection.IsNull() || !collection.CanIterateElements() {
		return nil, collection.IsKnown()
	}
	iterator := block.Labels[0]
	if named := block.Body.Attributes["iterator"]; named != nil {
		iterator = hcl.ExprAsKeyword(named.Expr)
	}
	for key, value := range collection.Elements() {
		inner := scope.NewChild()
		inner.Variables = map[string]cty.Value{iterator: cty.ObjectVal(map[string]cty.Value{"key": key, "value": value})}
		elems = append(elems, cty.ObjectVal(d.body(field, block.Body.Blocks[0].Body, inner)))
	}
	return elems, true
}

func (d *deriver) timeouts(given hclsyntax.Attributes) map[string]string {
	timeouts := map[string]string{}
	for name, attribute := range given {
		timeouts[name] = d.text(attribute.Expr)
	}
	return timeouts
}

func (d *deriver) order(lifecycle hclsyntax.Attributes) (deleteFirst *bool) {
	if attribute := lifecycle["create_before_destroy"]; attribute != nil {
		return new(!d.value(attribute.Expr, d.scope).RawEquals(cty.True))
	}
	return nil
}
