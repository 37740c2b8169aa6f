package hclstep

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// IsPlain reports whether Parse and a Scope can read all of a configuration, which may be given variables.
// Any other needs Terraform to evaluate it. One with a syntax error is left to Parse.
func IsPlain(source string, variables bool) bool {
	parsed, diags := hclsyntax.ParseConfig([]byte(source), "", hcl.InitialPos)
	if diags.HasErrors() || len(parsed.Body.(*hclsyntax.Body).Attributes) > 0 {
		return true
	}
	p := plainness{roots: map[string]bool{"var": variables}, addresses: map[string]bool{}}
	blocks := parsed.Body.(*hclsyntax.Body).Blocks
	providers := 0
	for _, block := range blocks {
		switch {
		case block.Type == "provider":
			providers++
		case block.Type == "resource" && len(block.Labels) == 2 && block.Labels[0] != "terraform_data":
			p.addresses[block.Labels[0]+"."+block.Labels[1]] = true
		case block.Type != "import":
			return false
		}
	}
	return providers <= 1 && !slices.ContainsFunc(blocks, func(block *hclsyntax.Block) bool { return !p.block(block, true) })
}

// plainness has what a plain expression may refer to.
type plainness struct{ roots, addresses map[string]bool }

// notPlain has the arguments that Terraform itself acts on, by the type of their block.
var notPlain = map[string][]string{
	"provider": {"alias", "version", "for_each"},
	"resource": {"count", "for_each", "provider"},
	"import":   {"for_each", "identity", "provider"},
	"timeouts": {"default"},
}

func (p plainness) block(block *hclsyntax.Block, top bool) bool {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		p.roots[block.Labels[0]] = true
		if iterator := block.Body.Attributes["iterator"]; iterator != nil {
			p.roots[hcl.ExprAsKeyword(iterator.Expr)] = true
		}
	}
	for name, attribute := range block.Body.Attributes {
		if (top || block.Type == "timeouts") && slices.Contains(notPlain[block.Type], name) || !p.expression(attribute.Expr) {
			return false
		}
	}
	return !slices.ContainsFunc(block.Body.Blocks, func(nested *hclsyntax.Block) bool {
		if top && nested.Type == "lifecycle" {
			return !isPlainLifecycle(nested.Body)
		}
		return top && block.Type == "resource" && (nested.Type == "provisioner" || nested.Type == "connection") || !p.block(nested, false)
	})
}

func isPlainLifecycle(body *hclsyntax.Body) bool {
	for name := range body.Attributes {
		if name != "ignore_changes" && name != "create_before_destroy" {
			return false
		}
	}
	return len(body.Blocks) == 0
}

func (p plainness) expression(expr hclsyntax.Expression) bool {
	plain := !slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		return !p.roots[reference.RootName()] && !p.addresses[address(&hclsyntax.ScopeTraversalExpr{Traversal: reference})]
	})
	visit(expr, func(node hclsyntax.Node) {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			_, known := functions[call.Name]
			plain = plain && (known || call.Name == UnknownFunc)
		}
	})
	return plain
}
