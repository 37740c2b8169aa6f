package tfconfig

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/gocty"

	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Resource is what a resource's block shows.
type Resource struct {
	Found bool
	// Arguments is nil if the block was not found, or ignores all changes.
	Arguments handover.Arguments
	// Rules names the parts of the block that Terraform itself acts on, such as ignore_changes.
	Rules []string
	// Ignored has the paths in ignore_changes. For "all" it has none.
	Ignored []tfvalue.Path
	// Mentions has, for each argument, the blocks of the same module that it names, as TYPE.NAME.
	Mentions map[string][]string
}

// Resource looks for a block, in a module whose address has no keys. An override file adds to it.
func (f *Folder) Resource(module, typeName, name string) (r Resource) {
	for _, block := range f.blocks[module] {
		if block.Type != "resource" || !slices.Equal(block.Labels, []string{typeName, name}) {
			continue
		}
		r.Found, r.Arguments = true, withArguments(r.Arguments, block.Body)
		r.readMentions(block.Body)
		for _, nested := range block.Body.Blocks {
			switch nested.Type {
			case "provisioner":
				r.Rules = append(r.Rules, nested.Type)
			case "lifecycle":
				r.readLifecycle(nested.Body)
			}
		}
	}
	slices.Sort(r.Rules)
	r.Rules = slices.Compact(r.Rules)
	return r
}

func (r *Resource) readMentions(body *hclsyntax.Body) {
	if r.Mentions == nil {
		r.Mentions = map[string][]string{}
	}
	for name, attribute := range body.Attributes {
		r.Mentions[name] = mentionsIn(attribute)
	}
	for _, block := range body.Blocks {
		r.Mentions[blockName(block)] = append(r.Mentions[blockName(block)], mentionsIn(block)...)
	}
	for name, mentions := range r.Mentions {
		if slices.Contains(mentions, "each.value") {
			r.Mentions[name] = append(mentions, r.Mentions["for_each"]...)
		}
	}
}

func mentionsIn(root hclsyntax.Node) (found []string) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		if reference, is := node.(*hclsyntax.ScopeTraversalExpr); is {
			if path := pathOf(reference.Traversal); len(path) > 1 {
				found = append(found, path[0].Key+"."+path[1].Key)
			}
		}
		return nil
	})
	return found
}

func (r *Resource) readLifecycle(body *hclsyntax.Body) {
	for name, attribute := range body.Attributes {
		if v, diags := attribute.Expr.Value(nil); diags.HasErrors() || !v.RawEquals(cty.False) {
			r.Rules = append(r.Rules, name)
		}
	}
	for _, block := range body.Blocks {
		r.Rules = append(r.Rules, block.Type)
	}
	// What is ignored can have any value, which the program must then give.
	if ignored := body.Attributes["ignore_changes"]; ignored != nil {
		for _, traversal := range ignored.Expr.Variables() {
			if r.Arguments[traversal.RootName()] = nil; traversal.RootName() == "all" {
				r.Arguments = nil
				return
			}
			r.Ignored = append(r.Ignored, pathOf(traversal))
		}
	}
}

func pathOf(traversal hcl.Traversal) tfvalue.Path {
	path := tfvalue.Path{{Key: traversal.RootName()}}
	for _, step := range traversal[1:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			path = path.Key(step.Name)
		case hcl.TraverseIndex:
			var index int
			if gocty.FromCtyValue(step.Key, &index) == nil {
				path = path.Index(index)
			} else if step.Key.Type() == cty.String {
				path = path.Key(step.Key.AsString())
			}
		}
	}
	return path
}

func withArguments(names handover.Arguments, body *hclsyntax.Body) handover.Arguments {
	if names == nil {
		names = handover.Arguments{}
	}
	for name, attribute := range body.Attributes {
		add(names, name, attribute.Expr)
	}
	for _, block := range body.Blocks {
		name := blockName(block)
		if inside, met := names[name]; met && inside == nil {
			continue
		}
		if block.Type != "dynamic" {
			names[name] = withArguments(names[name], block.Body)
		} else if i := slices.IndexFunc(block.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == "content" }); i >= 0 {
			names[name] = withArguments(names[name], block.Body.Blocks[i].Body)
		}
	}
	return names
}

// add notes a name, unless its value is the constant null.
func add(names handover.Arguments, name string, expr hcl.Expression) {
	if constant, is := expr.(*hclsyntax.LiteralValueExpr); is && constant.Val.IsNull() {
		return
	}
	inside := keysOf(expr)
	if earlier, met := names[name]; met {
		inside = merged(earlier, inside)
	}
	names[name] = inside
}

// keysOf returns nil unless an expression is an object or a list of them, with all its keys written out.
func keysOf(expr hcl.Expression) (names handover.Arguments) {
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		names = handover.Arguments{}
		for i, elem := range expr.Exprs {
			if keys := keysOf(elem); i == 0 {
				names = keys
			} else {
				names = merged(names, keys)
			}
		}
	case *hclsyntax.ObjectConsExpr:
		names = handover.Arguments{}
		for _, item := range expr.Items {
			key := constantText(item.KeyExpr)
			if key == "" {
				return nil
			}
			add(names, key, item.ValueExpr)
		}
	}
	return names
}

// merged returns the names of two values. Where only one has a name, the provider may have filled the other in, so
// what lies inside is not known.
func merged(a, b handover.Arguments) handover.Arguments {
	if a == nil || b == nil {
		return nil
	}
	both := handover.Arguments{}
	for _, names := range []handover.Arguments{a, b} {
		for name := range names {
			both[name] = merged(a[name], b[name])
		}
	}
	return both
}

func blockName(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// constantText returns the value of an expression that is a constant string, or "".
func constantText(expr hcl.Expression) string {
	if v, diags := expr.Value(nil); !diags.HasErrors() && v.Type() == cty.String && !v.IsNull() {
		return v.AsString()
	}
	return ""
}
