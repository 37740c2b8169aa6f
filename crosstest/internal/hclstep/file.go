// Package hclstep reads one step of a cross-test, and writes it for Terraform and for Pulumi.
package hclstep

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planbridge/planbridge/crosstest/internal/outline"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// UnknownFunc is the function that hides its argument until the apply.
const UnknownFunc = "unknown"

// File is one step's configuration.
type File struct {
	source []byte
	// Provider is the body of the provider block, which is empty if there is none.
	Provider *hclsyntax.Body
	// Resources come after those that they refer to.
	Resources []*Resource
}

// Resource is a resource block.
type Resource struct {
	Type, Name string
	Body       *hclsyntax.Body
	// Import is the id of the resource's import block, or nil.
	Import hcl.Expression
	// Needs has the addresses that the block refers to, and NeedsOf those of each attribute or block in it.
	Needs   []string
	NeedsOf map[string][]string
	// Ignored has the paths of ignore_changes. The empty path stands for all.
	Ignored []tfvalue.Path
}

// Address returns the resource's address in Terraform.
func (r *Resource) Address() string { return r.Type + "." + r.Name }

// HasBlock reports whether the resource holds a block of a type.
func (r *Resource) HasBlock(name string) bool {
	return slices.ContainsFunc(r.Body.Blocks, func(b *hclsyntax.Block) bool { return b.Type == name })
}

// Parse reads a configuration. The name stands in errors.
func Parse(name, source string) (*File, error) {
	parsed, diags := hclsyntax.ParseConfig([]byte(source), name, hcl.InitialPos)
	if diags.HasErrors() {
		return nil, diags
	}
	body := parsed.Body.(*hclsyntax.Body)
	f := &File{source: parsed.Bytes, Provider: &hclsyntax.Body{}}
	for _, attribute := range body.Attributes {
		return nil, fmt.Errorf("%s: %s is outside a resource block: set the case's Resource, or write the block",
			attribute.NameRange, attribute.Name)
	}
	var imports []*hclsyntax.Block
	for _, block := range body.Blocks {
		block.Body.SrcRange = hcl.RangeBetween(block.OpenBraceRange, block.CloseBraceRange) // also on one line
		switch {
		case block.Type == "provider" && len(block.Labels) == 1 && f.ProviderText() == "":
			f.Provider = block.Body
		case block.Type == "resource" && len(block.Labels) == 2:
			f.Resources = append(f.Resources, &Resource{Type: block.Labels[0], Name: block.Labels[1], Body: block.Body})
		case block.Type == "import":
			imports = append(imports, block)
		default:
			return nil, fmt.Errorf("%s: a step holds one provider block, resource blocks and import blocks, not this %s block",
				block.TypeRange, block.Type)
		}
	}
	for _, block := range imports {
		if err := f.addImport(block); err != nil {
			return nil, err
		}
	}
	for _, r := range f.Resources {
		if err := f.study(r); err != nil {
			return nil, err
		}
	}
	return f, f.sortResources()
}

func (f *File) addImport(block *hclsyntax.Block) error {
	to, id := block.Body.Attributes["to"], block.Body.Attributes["id"]
	if to == nil || id == nil || f.Resource(address(to.Expr)) == nil {
		return fmt.Errorf("%s: an import block needs an id, and a to that names a resource of this step", block.TypeRange)
	}
	f.Resource(address(to.Expr)).Import = id.Expr
	return nil
}

// study finds what a resource refers to and what it ignores.
func (f *File) study(r *Resource) error {
	r.Needs, r.NeedsOf = f.references(r.Body), map[string][]string{}
	for name, attribute := range r.Body.Attributes {
		if name == "count" || name == "for_each" || name == "provider" {
			return fmt.Errorf("%s: a cross-test cannot use %s: write each resource out", attribute.NameRange, name)
		}
		r.NeedsOf[name] = f.references(attribute)
	}
	for _, block := range r.Body.Blocks {
		r.NeedsOf[outline.NameOf(block)] = append(r.NeedsOf[outline.NameOf(block)], f.references(block)...)
		if ignore := block.Body.Attributes["ignore_changes"]; ignore != nil && block.Type == "lifecycle" {
			r.Ignored = outline.IgnoredPaths(ignore.Expr)
		}
	}
	return nil
}

func (f *File) sortResources() error {
	placed := map[string]bool{}
	for done := range f.Resources {
		rest := f.Resources[done:]
		next := slices.IndexFunc(rest, func(r *Resource) bool {
			return !slices.ContainsFunc(r.Needs, func(need string) bool { return !placed[need] })
		})
		if next < 0 {
			return fmt.Errorf("%s: %s waits for a cycle of references", rest[0].Body.SrcRange, rest[0].Address())
		}
		rest[0], rest[next] = rest[next], rest[0]
		placed[rest[0].Address()] = true
	}
	return nil
}

func (f *File) references(root hclsyntax.Node) (addresses []string) {
	visit(root, func(node hclsyntax.Node) {
		if to := address(node); f.Resource(to) != nil {
			addresses = append(addresses, to)
		}
	})
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// Resource returns the resource at an address, or nil.
func (f *File) Resource(address string) *Resource {
	for _, r := range f.Resources {
		if r.Address() == address {
			return r
		}
	}
	return nil
}

// WithoutResources returns the file's provider block alone.
func (f *File) WithoutResources() *File { return &File{source: f.source, Provider: f.Provider} }

// ProviderText returns the source of Provider.
func (f *File) ProviderText() string { return string(f.Provider.SrcRange.SliceBytes(f.source)) }

// address returns the first two steps of a reference, such as var.port, and "" for any other node.
func address(node hclsyntax.Node) string {
	if reference, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && len(reference.Traversal) > 1 {
		if second, ok := reference.Traversal[1].(hcl.TraverseAttr); ok {
			return reference.Traversal.RootName() + "." + second.Name
		}
	}
	return ""
}

func visit(root hclsyntax.Node, see func(hclsyntax.Node)) {
	_ = hclsyntax.VisitAll(root, func(node hclsyntax.Node) hcl.Diagnostics {
		see(node)
		return nil
	})
}
