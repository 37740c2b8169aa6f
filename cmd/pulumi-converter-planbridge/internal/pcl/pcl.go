// Package pcl writes moved resources in Pulumi's own language, from which each language's host generates a program.
//
// The engine does the same after an import, but fails on an explicit provider, and knows no dependencies.
package pcl

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/zclconf/go-cty/cty"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// Resource is one resource of a program.
type Resource struct {
	*pulumirpc.ResourceImport
	Package string
	// Needs has a Group for each resource block that it depends on.
	Needs []Group
	// Kept names the inputs with a placeholder. Program takes out those for which it has found references.
	Kept []string
	// Ignored, CreatesFirst and Protected become options.
	Ignored                 []string
	CreatesFirst, Protected bool
}

// Group is the instances of one block.
type Group struct {
	Members []*Resource
	// Nearest says that no other group depends on this one.
	Nearest bool
	// NamedBy has the inputs whose expressions name the block in Terraform's configuration.
	NamedBy []string
}

// Role is what a text is in a program.
type Role uint8

// The roles. A Name is a resource's.
const (
	Value Role = iota
	Key
	Name
)

// A Literal returns what to write for a text of the user's.
type Literal func(text string, role Role) string

// Program returns the text of a program.
func Program(resources []*Resource, protect bool, literal Literal) string {
	var text strings.Builder
	declared := map[string]bool{}
	offers := offers{}
	for _, r := range resources {
		if !declared[r.Package] {
			declared[r.Package] = true
			writePackage(&text, r)
		}
		w := writer{Resource: r, offers: offers, literal: literal, referred: map[*Resource]bool{}}
		fmt.Fprintf(&text, "resource %s %s {\n__logicalName = %s\n", quoted(r.GetName()), quoted(r.GetType()), quoted(literal(r.GetLogicalName(), Name)))
		for _, name := range slices.Sorted(maps.Keys(r.GetInputs().GetFields())) {
			if strings.HasPrefix(name, "__") {
				continue
			}
			w.input, w.keeps = name, false
			fmt.Fprintf(&text, "%s = %s\n", name, w.value(r.GetInputs().GetFields()[name], false))
			r.Kept = slices.DeleteFunc(r.Kept, func(kept string) bool { return kept == name && !w.keeps })
		}
		text.WriteString(w.options(protect) + "}\n\n")
	}
	return text.String()
}

func (w *writer) options(protect bool) (text string) {
	if w.GetProvider() != "" {
		text += "provider = " + w.GetProvider() + "\n"
	}
	if names := w.unreferred(); len(names) > 0 {
		text += "dependsOn = [" + strings.Join(names, ", ") + "]\n"
	}
	if len(w.Ignored) > 0 {
		text += "ignoreChanges = [" + strings.Join(w.Ignored, ", ") + "]\n"
	}
	if w.CreatesFirst {
		text += "deleteBeforeReplace = false\n"
	}
	if w.Protected || protect && w.GetId() != "" {
		text += "protect = true\n"
	}
	if text == "" {
		return ""
	}
	return "options {\n" + text + "}\n"
}

func writePackage(text *strings.Builder, r *Resource) {
	p := r.GetParameterization()
	if p == nil {
		p = &pulumirpc.ResourceParameterization{PluginName: r.Package, PluginVersion: r.GetVersion()}
	}
	fmt.Fprintf(text, "package %s {\nbaseProviderName = %s\n", quoted(r.Package), quoted(p.GetPluginName()))
	if p.GetPluginVersion() != "" {
		fmt.Fprintf(text, "baseProviderVersion = %s\n", quoted(p.GetPluginVersion()))
	}
	if url := r.GetPluginDownloadURL(); url != "" {
		fmt.Fprintf(text, "baseProviderDownloadUrl = %s\n", quoted(url))
	}
	if p.GetValue() != nil {
		fmt.Fprintf(text, "parameterization {\nname = %s\nversion = %s\nvalue = %s\n}\n",
			quoted(r.Package), quoted(r.GetVersion()), quoted(base64.StdEncoding.EncodeToString(p.GetValue())))
	}
	text.WriteString("}\n\n")
}

func quoted(text string) string { return string(hclwrite.TokensForValue(cty.StringVal(text)).Bytes()) }

type writer struct {
	*Resource
	offers   offers
	literal  Literal
	referred map[*Resource]bool
	// input is the one that is being written, and keeps says that it has a placeholder.
	input string
	keeps bool
}

func (w *writer) kept(placeholder string) *structpb.Value {
	return prop.Get(w.GetInputs().GetFields()[handover.KeptKey], placeholder)
}

func (w *writer) value(v *structpb.Value, inSecret bool) string {
	v, secret := prop.Reveal(v)
	var text string
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		// A generated program can drop the mark of a secret map or list, which only a placeholder inside brings back.
		if !inSecret {
			if reference := w.reference(kind.StringValue, secret); reference != "" {
				return reference
			}
		}
		text, w.keeps = quoted(w.literal(kind.StringValue, Value)), w.keeps || w.kept(kind.StringValue) != nil
	case *structpb.Value_NumberValue:
		text = strconv.FormatFloat(kind.NumberValue, 'f', -1, 64)
		w.keeps = w.keeps || w.kept(text) != nil
	case *structpb.Value_BoolValue:
		text = strconv.FormatBool(kind.BoolValue)
	case *structpb.Value_ListValue:
		var elems []string
		for _, elem := range kind.ListValue.GetValues() {
			elems = append(elems, w.value(elem, inSecret || secret))
		}
		text = "[" + strings.Join(elems, ", ") + "]"
	case *structpb.Value_StructValue:
		text = "{\n"
		for _, key := range slices.Sorted(maps.Keys(kind.StructValue.GetFields())) {
			text += quoted(w.literal(key, Key)) + " = " + w.value(prop.Get(v, key), inSecret || secret) + "\n"
			w.keeps = w.keeps || w.kept(key) != nil
		}
		text += "}"
	default:
		return "null"
	}
	if secret {
		return "secret(" + text + ")"
	}
	return text
}

// reference returns the one output of a dependency that has a text, or "". A secret stands for the value that is kept for it.
func (w *writer) reference(text string, secret bool) string {
	if secret {
		text = prop.Plain(w.kept(text)).GetStringValue()
	}
	for _, nearest := range []bool{true, false} {
		var from []*Resource
		var output string
		for _, group := range w.Needs {
			for _, other := range group.Members {
				name := w.offers.of(other)[offer{text, secret}]
				if name != "" && group.Nearest == nearest && (slices.Contains(group.NamedBy, w.input) || !other.wasGiven(name, text)) {
					from, output = append(from, other), name
				}
			}
		}
		if len(from) == 1 {
			w.referred[from[0]] = true
			return from[0].GetName() + "." + output
		}
	}
	return ""
}

// unreferred returns the nearest dependencies, but none of a group to which an input refers.
func (w *writer) unreferred() (names []string) {
	for _, group := range w.Needs {
		if group.Nearest && !slices.ContainsFunc(group.Members, func(r *Resource) bool { return w.referred[r] }) {
			for _, r := range group.Members {
				names = append(names, r.GetName())
			}
		}
	}
	return names
}
