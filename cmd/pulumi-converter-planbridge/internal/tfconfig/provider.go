package tfconfig

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/address"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
)

// Provider returns a provider's settings. They are not known if its module was not found, or lacks its alias.
func (f *Folder) Provider(p address.Provider) (settings handover.ProviderBlock, known bool) {
	values, unknown := map[string]cty.Value{}, map[string]bool{}
	known = len(f.blocks[p.Module]) > 0 && p.Alias == ""
	for _, block := range f.blocks[p.Module] {
		if block.Type != "provider" || len(block.Labels) != 1 || !f.isLocalName(block.Labels[0], p) {
			continue
		}
		if alias := block.Body.Attributes["alias"]; alias == nil && p.Alias != "" || alias != nil && constantText(alias.Expr) != p.Alias {
			continue
		}
		known = true
		for name, v := range constants(block.Body) {
			// With an override file, it is not worth finding out which value wins.
			if _, again := values[name]; again || !v.IsWhollyKnown() {
				unknown[name], v = true, cty.NullVal(cty.String)
			}
			values[name] = v
		}
	}
	settings.Unknown = slices.Sorted(maps.Keys(unknown))
	settings.Values, _ = ctyjson.SimpleJSONValue{Value: cty.ObjectVal(values)}.MarshalJSON() // all are known
	return settings, known
}

// isLocalName reports whether a module calls a provider by a name.
func (f *Folder) isLocalName(name string, p address.Provider) bool {
	for _, block := range f.blocks[p.Module] {
		for _, nested := range block.Body.Blocks {
			required := nested.Body.Attributes[name]
			if block.Type != "terraform" || nested.Type != "required_providers" || required == nil {
				continue
			}
			items, _ := hcl.ExprMap(required.Expr) // a version alone has none
			for _, item := range items {
				if constantText(item.Key) == "source" {
					source := constantText(item.Value)
					return address.SameSource(source, p.Source) || source == p.Name()
				}
			}
		}
	}
	return name == p.Name()
}

// constants returns a body's values. Each that is not a constant is unknown.
func constants(body *hclsyntax.Body) map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, attribute := range body.Attributes {
		v, diags := attribute.Expr.Value(nil)
		if values[name] = v; diags.HasErrors() {
			values[name] = cty.DynamicVal
		}
	}
	blocks := map[string][]cty.Value{}
	for _, block := range body.Blocks {
		content := cty.DynamicVal
		if len(block.Labels) == 0 {
			content = cty.ObjectVal(constants(block.Body))
		}
		blocks[blockName(block)] = append(blocks[blockName(block)], content)
	}
	for name, contents := range blocks {
		values[name] = cty.TupleVal(contents)
	}
	return values
}
