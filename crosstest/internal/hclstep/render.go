package hclstep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Rendering says how to write a file for Terraform.
type Rendering struct {
	// Type gives the type name to write for a resource.
	Type func(r *Resource) string
	Vars map[string]string
	// Late names the terraform_data resource that unknown values pass through. If it is empty, they
	// are known from the start.
	Late string
}

// Quote returns text as an HCL string in which nothing is interpolated.
func Quote(text string) string {
	return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes())
}

// RenderProvider returns the provider block under the given name.
func (f *File) RenderProvider(name string, vars map[string]string) string {
	if f.ProviderText() == "" {
		return fmt.Sprintf("provider %q {}\n", name)
	}
	r := renderer{File: f, Rendering: Rendering{Vars: vars}}
	return fmt.Sprintf("provider %q %s\n", name, r.text(f.Provider))
}

// RenderResources returns everything but the provider block.
func (f *File) RenderResources(how Rendering) string {
	r := renderer{File: f, Rendering: how}
	var out strings.Builder
	for _, resource := range f.Resources {
		kind := how.Type(resource)
		fmt.Fprintf(&out, "resource %q %q %s\n", kind, resource.Name, r.text(resource.Body))
		if id, ok := resource.Import.(hclsyntax.Node); ok {
			fmt.Fprintf(&out, "import {\n  to = %s.%s\n  id = %s\n}\n", kind, resource.Name, r.text(id))
		}
	}
	if len(r.late) > 0 {
		fmt.Fprintf(&out, "resource \"terraform_data\" %q {\n  input = [%s]\n}\n", how.Late, strings.Join(r.late, ", "))
	}
	return out.String()
}

type renderer struct {
	*File
	Rendering
	late []string
}

// text returns a node's source, with its variables, references and unknown values rewritten.
func (r *renderer) text(root hclsyntax.Node) string {
	type edit struct {
		at   hcl.Range
		with func() string
	}
	var edits []edit
	visit(root, func(node hclsyntax.Node) {
		if at, with := r.rewrite(node); with != nil {
			edits = append(edits, edit{at, with})
		}
	})
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.at.Start.Byte, b.at.Start.Byte) })
	var out strings.Builder
	done := root.Range().Start.Byte
	for _, e := range edits {
		if e.at.Start.Byte >= done { // otherwise it is inside an edit, which has seen to it
			out.Write(r.source[done:e.at.Start.Byte])
			out.WriteString(e.with())
			done = e.at.End.Byte
		}
	}
	out.Write(r.source[done:root.Range().End.Byte])
	return out.String()
}

func (r *renderer) rewrite(node hclsyntax.Node) (hcl.Range, func() string) {
	switch node := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		if node.Name == UnknownFunc && len(node.Args) == 1 {
			return node.Range(), func() string { return r.unknown(r.text(node.Args[0])) }
		}
	case *hclsyntax.ScopeTraversalExpr:
		to := address(node)
		name, isVar := strings.CutPrefix(to, "var.")
		if value, ok := r.Vars[name]; ok && isVar {
			return node.Traversal[:2].SourceRange(), func() string { return Quote(value) }
		}
		if resource := r.Resource(to); resource != nil && r.Type != nil {
			return node.Traversal[0].SourceRange(), func() string { return r.Type(resource) }
		}
	}
	return hcl.Range{}, nil
}

func (r *renderer) unknown(value string) string {
	if r.Late == "" {
		return "(" + value + ")"
	}
	r.late = append(r.late, value)
	return fmt.Sprintf("terraform_data.%s.output[%d]", r.Late, len(r.late)-1)
}
