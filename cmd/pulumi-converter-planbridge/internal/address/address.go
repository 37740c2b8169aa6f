// Package address turns Terraform's addresses into Pulumi's names, and back.
//
// A resource's name is its address without the type, such as module.net.main["a"]. So a stack needs nothing else to
// give each object its old address again.
package address

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// Instance is the address of one object.
type Instance struct {
	// Module is empty for the root, or such as module.net["a"].
	Module, Type, Name string
	// Key is as the state has it: JSON, or empty.
	Key json.RawMessage
}

// Resource returns the address without its key.
func (a Instance) Resource() string { return within(a.Module, a.Type+"."+a.Name) }

func (a Instance) String() string { return a.Resource() + index(a.Key) }

// PulumiName returns the object's name in a stack. Pulumi's YAML generator neither escapes nor quotes a name, so
// each dollar sign is written as HCL's escape for it, and a name such as null keeps its type.
func (a Instance) PulumiName() string {
	name := within(a.Module, a.Name) + index(a.Key)
	if slices.Contains([]string{"null", "true", "false"}, strings.ToLower(name)) {
		return a.Resource()
	}
	return strings.NewReplacer("$${", `\u0024{`, "$", `\u0024`).Replace(name)
}

func within(module, name string) string { return strings.TrimPrefix(module+"."+name, ".") }

func index(key json.RawMessage) string {
	var decoded ctyjson.SimpleJSONValue
	if len(key) == 0 || decoded.UnmarshalJSON(key) != nil || decoded.IsNull() {
		return ""
	}
	return "[" + string(hclwrite.TokensForValue(decoded.Value).Bytes()) + "]"
}

// Of returns the address for a name in a stack. Any character that an address cannot have there becomes "_".
func Of(typeName, pulumiName string) Instance {
	steps, err := parse(pulumiName)
	if len(steps) == 2 && steps[0].name == typeName && steps[0].key == nil {
		steps = steps[1:]
	}
	if last := len(steps) - 1; err == nil && isModule(steps[:last]) {
		a := Instance{Type: typeName, Name: steps[last].name, Key: steps[last].key}
		for _, s := range steps[:last] {
			a.Module = within(a.Module, s.name+index(s.key))
		}
		return a
	}
	return Instance{Type: typeName, Name: Identifier(pulumiName)}
}

var notInIdentifier = regexp.MustCompile(`[^\p{L}\p{Nd}_-]`)

// Identifier returns a name that a block can have.
func Identifier(name string) string {
	if name = notInIdentifier.ReplaceAllString(name, "_"); !hclsyntax.ValidIdentifier(name) {
		return "_" + name
	}
	return name
}

// Static returns an address without any key, as dependencies and configurations have it.
func Static(text string) string {
	steps, _ := parse(text) // the root module has none
	names := make([]string, len(steps))
	for i, s := range steps {
		names[i] = s.name
	}
	return strings.Join(names, ".")
}

// Call is one instance of a module, inside its parent.
type Call struct{ Name, Key string }

// Calls takes a module's address apart.
func Calls(module string) (calls []Call) {
	steps, _ := parse(module) // the root module has none
	for i := 1; i < len(steps); i += 2 {
		calls = append(calls, Call{steps[i].name, string(steps[i].key)})
	}
	return calls
}

type step struct {
	name string
	key  json.RawMessage
}

var errNoAddress = errors.New("this is no address")

func parse(text string) (steps []step, _ error) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, errNoAddress
	}
	for _, each := range traversal {
		switch each := each.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, step{name: each.Name})
		case hcl.TraverseAttr:
			steps = append(steps, step{name: each.Name})
		case hcl.TraverseIndex:
			last := &steps[len(steps)-1]
			if last.key != nil || each.Key.Type() == cty.Number && !each.Key.AsBigFloat().IsInt() {
				return nil, errNoAddress
			}
			last.key, _ = ctyjson.SimpleJSONValue{Value: each.Key}.MarshalJSON() // it is a string or a number
		}
	}
	return steps, nil
}

func isModule(steps []step) bool {
	for i := 0; i < len(steps); i += 2 {
		if steps[i].name != "module" || steps[i].key != nil {
			return false
		}
	}
	return len(steps)%2 == 0
}
