package statefile

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Path leads to a sensitive value.
type Path []Step

// Step has an attribute's name as its value, or else a key with its type.
type Step struct {
	Type  string          `json:"type"`
	Value json.RawMessage `json:"value"`
}

// follows reports whether the step leads to a part of a value. One that cannot be read leads to every part.
func (s Step) follows(to tfvalue.Step) bool {
	var key struct{ Value json.RawMessage }
	if s.Type == "get_attr" {
		key.Value = s.Value
	} else if json.Unmarshal(s.Value, &key) != nil {
		return true
	}
	var name string
	if json.Unmarshal(key.Value, &name) == nil {
		return to.IsIndex || tfvalue.String(name).Text() == to.Key
	}
	index, err := strconv.Atoi(string(key.Value))
	return err != nil || !to.IsIndex || index == to.Index
}

// ByAttribute sorts an object's paths by their first steps, and each attribute's by their text.
func ByAttribute(paths []Path) map[string][]Path {
	sorted := map[string][]Path{}
	for _, path := range slices.SortedFunc(slices.Values(paths), func(a, b Path) int { return strings.Compare(a.String(), b.String()) }) {
		var name string
		if len(path) > 0 && json.Unmarshal(path[0].Value, &name) == nil {
			sorted[name] = append(sorted[name], path)
		}
	}
	return sorted
}

func (p Path) String() string {
	text, _ := json.Marshal([]Step(p)) // each value is JSON
	return string(text)
}

// Mark returns a value with a secret mark at the end of each path. A path into a set marks the set, as in Terraform.
func Mark(v tfvalue.Value, paths []Path) tfvalue.Value {
	for _, path := range paths {
		v = v.MapElems(func(i int, elem tfvalue.Value) tfvalue.Value { return markBelow(v, i, elem, path) })
	}
	return v
}

func markBelow(parent tfvalue.Value, i int, v tfvalue.Value, path Path) tfvalue.Value {
	switch {
	case len(path) == 0:
	case parent.Kind() == tfschema.Dynamic:
	case !path[0].follows(parent.StepTo(i)):
		return v
	default:
		path = path[1:]
	}
	if len(path) == 0 || v.Kind() == tfschema.Set || v.Len() == 0 && !v.IsVacant() {
		return v.WithSecret(true)
	}
	return v.MapElems(func(j int, elem tfvalue.Value) tfvalue.Value { return markBelow(v, j, elem, path) })
}

// SensitivePaths returns the paths that Terraform stores for an object: those that the schema flags, and those that
// are marked in its configuration. With any others, its next plan is an update.
func SensitivePaths(root *tfschema.Node, state, config tfvalue.Value) []Path {
	var paths []Path
	// Terraform looks for flags inside a flagged attribute only if that lies directly in a block.
	var visit func(node *tfschema.Node, inBlock bool, v, given tfvalue.Value, path Path)
	visit = func(node *tfschema.Node, inBlock bool, v, given tfvalue.Value, path Path) {
		flagged := node != nil && node.Sensitive
		marked := flagged || given.IsSecret() || given.Concrete().IsSecret()
		if v, given = v.Concrete(), given.Concrete(); node != nil && node.Kind == tfschema.Dynamic || flagged && !inBlock {
			node = nil
		}
		if marked || v.Kind() == tfschema.Set && (given.HasSecret() || flagsInside(node, v)) {
			paths = append(paths, path)
		}
		if v.Kind() == tfschema.Set {
			return
		}
		inBlock = inBlock && node != nil && (node.Name == "" || node.IsBlock())
		for i, elem := range v.Elems() {
			var child *tfschema.Node
			if node != nil {
				child = node.Child(i)
			}
			below, _ := given.Walk(tfvalue.Path{v.StepTo(i)})
			visit(child, inBlock, elem, below, append(slices.Clip(path), stepTo(v, i)))
		}
	}
	visit(root, true, state, config, nil)
	return paths
}

// flagsInside reports whether a value has a place that its schema flags.
func flagsInside(node *tfschema.Node, v tfvalue.Value) bool {
	if node == nil || node.Kind == tfschema.Dynamic {
		return false
	}
	for i, elem := range v.Elems() {
		if child := node.Child(i); child.Sensitive || flagsInside(child, elem) {
			return true
		}
	}
	return false
}

func stepTo(v tfvalue.Value, i int) Step {
	step := v.StepTo(i)
	key := string(tfvalue.String(step.Key).JSON())
	switch {
	case v.Kind() == tfschema.Object:
		return Step{"get_attr", json.RawMessage(key)}
	case step.IsIndex:
		return Step{"index", json.RawMessage(`{"value":` + strconv.Itoa(step.Index) + `,"type":"number"}`)}
	}
	return Step{"index", json.RawMessage(`{"value":` + key + `,"type":"string"}`)}
}
