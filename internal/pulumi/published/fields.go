package published

import (
	"maps"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// ProviderToken stands for the provider where a token is asked for.
const ProviderToken = "provider"

// spellings are the names that an attribute may have had, the likeliest first.
var spellings = []func(*shape.Node) string{
	func(f *shape.Node) string { return f.Override.Name },
	func(f *shape.Node) string { return shape.Camel(f.Schema.Name) },
	func(f *shape.Node) string { return f.Name },
	func(f *shape.Node) string { return shape.Plural(f.Schema.Name) },
	func(f *shape.Node) string { return shape.Singular(f.Schema.Name) },
}

// PairFields returns the attribute of an object that each property stands for, where there is one. The token
// is that of the properties' owner.
func (s *Schema) PairFields(token string, properties map[string]Property, object *shape.Node) map[string]*shape.Node {
	paired, taken, left := map[string]*shape.Node{}, map[*shape.Node]bool{}, slices.Sorted(maps.Keys(properties))
	pair := func(fits func(name string, field *shape.Node) bool) {
		for _, field := range object.Fields {
			if field.Hidden || taken[field] {
				continue
			}
			if i := slices.IndexFunc(left, func(name string) bool { return fits(name, field) }); i >= 0 {
				paired[left[i]], taken[field] = field, true
				left = slices.Delete(left, i, i+1)
			}
		}
	}
	pair(func(name string, field *shape.Node) bool { return name == field.Override.Name })
	pair(func(name string, field *shape.Node) bool { return s.hints.attributes[token][name] == field.Schema.Name })
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, sameLetters} {
		for _, spell := range spellings {
			pair(func(name string, field *shape.Node) bool { return same(name, spell(field)) })
		}
	}
	return paired
}

func sameLetters(a, b string) bool { return letters(a) == letters(b) }

func letters(name string) string { return strings.ToLower(shape.Pascal(name)) }

// WrappedResult returns the output of a provider function that takes its arguments by name, and so has its
// result in an object. It reports false for one that is positional.
func (m Member) WrappedResult(function *shape.Shape) (Property, bool) {
	result, ok := m.Outputs.Properties[shape.ResultName]
	// With no arguments to tell by, an object of that one field is the function's own if it returns such.
	returnsSuch := len(m.Inputs.Properties) == 0 && function.Result.Fields[0].Attribute(shape.ResultName) != nil
	return result, ok && len(m.Outputs.Properties) == 1 && len(m.Arguments) == 0 && !returnsSuch
}
