package outline

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// block is a top-level block, or a local value.
type block struct {
	// managed says that it is a resource that a provider serves.
	managed bool
	ignored []tfvalue.Path
	// references are keyed by the top-level attribute or block that holds them.
	references map[string][]hcl.Traversal
}

func (b *block) refer(attribute string, references []hcl.Traversal) {
	b.references[attribute] = append(b.references[attribute], references...)
}

func (b *block) read(body hcl.Body) {
	content, _, _ := body.PartialContent(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "lifecycle"}}})
	for _, lifecycle := range content.Blocks {
		if attributes, _ := lifecycle.Body.JustAttributes(); attributes["ignore_changes"] != nil {
			b.ignored = IgnoredPaths(attributes["ignore_changes"].Expr)
		}
	}
	attributes, _ := body.JustAttributes() // in JSON these are the blocks too
	for name, attribute := range attributes {
		b.refer(name, attribute.Expr.Variables())
	}
	if native, ok := body.(*hclsyntax.Body); ok {
		for _, nested := range native.Blocks {
			b.refer(NameOf(nested), referencesIn(nested.Body))
		}
	}
	for name, references := range b.references {
		if slices.ContainsFunc(references, func(r hcl.Traversal) bool { return r.RootName() == "each" }) {
			b.refer(name, b.references["for_each"])
		}
	}
}

// NameOf returns the name of the blocks that a nested block stands for.
func NameOf(nested *hclsyntax.Block) string {
	if nested.Type == "dynamic" && len(nested.Labels) == 1 {
		return nested.Labels[0]
	}
	return nested.Type
}

// IgnoredPaths reads the list of an ignore_changes. It leaves it to Terraform to refuse what is no path.
func IgnoredPaths(list hcl.Expression) (paths []tfvalue.Path) {
	if hcl.ExprAsKeyword(list) == "all" {
		return []tfvalue.Path{nil}
	}
	exprs, _ := hcl.ExprList(list)
	for _, expr := range exprs {
		if quoted, ok := expr.(*hclsyntax.TemplateExpr); ok && quoted.IsStringLiteral() { // as in Terraform 0.11
			text, _ := quoted.Value(nil)
			expr, _ = hclsyntax.ParseExpression([]byte(text.AsString()), "", hcl.InitialPos)
		}
		if traversal, diags := hcl.RelTraversalForExpr(expr); !diags.HasErrors() {
			paths = append(paths, pathOf(traversal))
		}
	}
	return paths
}

func pathOf(traversal hcl.Traversal) (path tfvalue.Path) {
	for _, step := range traversal {
		index, _ := step.(hcl.TraverseIndex)
		switch attribute, named := step.(hcl.TraverseAttr); {
		case named:
			path = path.Key(attribute.Name)
		case index.Key.Type() == cty.String:
			path = path.Key(index.Key.AsString())
		case index.Key.Type() == cty.Number:
			i, _ := index.Key.AsBigFloat().Int64()
			path = path.Index(int(i))
		}
	}
	return path
}
