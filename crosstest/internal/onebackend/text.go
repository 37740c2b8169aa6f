package onebackend

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
)

// purpose says what a step's configuration is written for.
type purpose int

const (
	// toChange leaves unknown(v) unknown until the apply, as Terraform does the time.
	toChange purpose = iota
	toCheck
	toDestroy
)

type edit struct {
	at   hcl.Range
	with string
}

// rewrite returns a configuration as Terraform takes it, with a declaration of each variable that lacks one.
func rewrite(name, source string, why purpose, vars map[string]string) (string, error) {
	file, diags := hclsyntax.ParseConfig([]byte(source), name, hcl.InitialPos)
	if diags.HasErrors() {
		return "", diags
	}
	undeclared := maps.Clone(vars)
	var edits []edit
	_ = hclsyntax.VisitAll(file.Body.(*hclsyntax.Body), func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			if node.Name == hclstep.UnknownFunc && why == toChange {
				edits = append(edits, edit{hcl.RangeBetween(node.NameRange, node.OpenParenRange), "tolist(["},
					edit{node.CloseParenRange, `])[timestamp() == "" ? 1 : 0]`})
			} else if node.Name == hclstep.UnknownFunc {
				edits = append(edits, edit{node.NameRange, ""})
			}
		case *hclsyntax.Block:
			if guard := node.Body.Attributes["prevent_destroy"]; guard != nil && node.Type == "lifecycle" && why == toDestroy {
				edits = append(edits, edit{guard.Expr.Range(), "false"})
			} else if node.Type == "variable" && len(node.Labels) == 1 {
				delete(undeclared, node.Labels[0])
			}
		}
		return nil
	})
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(a.at.Start.Byte, b.at.Start.Byte) })
	var text strings.Builder
	done := 0
	for _, e := range edits {
		text.WriteString(source[done:e.at.Start.Byte] + e.with)
		done = e.at.End.Byte
	}
	text.WriteString(source[done:] + "\n")
	for _, name := range slices.Sorted(maps.Keys(undeclared)) {
		fmt.Fprintf(&text, "variable %s {}\n", hclstep.Quote(name))
	}
	return text.String(), nil
}
