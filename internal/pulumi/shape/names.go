package shape

import (
	"cmp"
	"strings"
	"sync"
	"unicode"

	"github.com/pulumi/inflector"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Camel spells a Terraform name in camelCase. Underscores at the start stay, and so does one at the end.
func Camel(name string) string {
	if !strings.Contains(name, "_") {
		return name
	}
	rest := strings.TrimLeft(name, "_")
	camel := append(make([]byte, 0, len(name)), name[:len(name)-len(rest)]...)
	for i := range len(rest) {
		switch c := rest[i]; {
		case c == '_' && i < len(rest)-1:
		case i > 0 && rest[i-1] == '_' && 'a' <= c && c <= 'z':
			camel = append(camel, c-'a'+'A')
		default:
			camel = append(camel, c)
		}
	}
	return string(camel)
}

// Snake undoes Camel where no more is needed than an underscore before each capital.
func Snake(name string) string {
	snake := make([]byte, 0, 2*len(name))
	for i := range len(name) {
		if c := name[i]; 'A' <= c && c <= 'Z' {
			snake = append(snake, '_', c-'A'+'a')
		} else {
			snake = append(snake, c)
		}
	}
	if len(snake) == len(name) {
		return name
	}
	return string(snake)
}

// The inflector tries dozens of regular expressions on each word, and deep schemas repeat their words.
var plurals, singulars sync.Map

// Plural returns the plural of a Terraform name.
func Plural(name string) string { return inflect(&plurals, name, inflector.Pluralize) }

// Singular returns the singular of a name.
func Singular(name string) string { return inflect(&singulars, name, inflector.Singularize) }

func inflect(known *sync.Map, name string, rule func(string) string) string {
	inflected, ok := known.Load(name)
	if !ok {
		inflected, _ = known.LoadOrStore(name, rule(name))
	}
	return inflected.(string) // only strings are stored
}

// nameFields gives each field of an object a name of its own. Overrides choose first, then the lock,
// then fields that keep their word, then plurals and renamed fields; within each group the order is alphabetical.
// A field whose choices are all taken gets its Terraform name, with underscores added until it is free.
func nameFields(object *Node, rename func(*tfschema.Node) []string) {
	object.byName = make(map[string]int, len(object.Fields))
	claim := func(i int, name string) {
		if _, taken := object.byName[name]; !taken && name != "" && object.Fields[i].Name == "" {
			object.Fields[i].Name, object.byName[name] = name, i
		}
	}
	for i, field := range object.Fields {
		if field.Hidden {
			field.Name = field.Schema.Name
		}
		claim(i, field.Override.Name)
	}
	for i, field := range object.Fields {
		if field.Locked.Name == "id" && rename != nil && rename(field.Schema) != nil {
			continue // no program has seen it by that name
		}
		// An override that changes the flattening asks for the other name too.
		if was := Chosen(field.Locked.Flatten, field.Flatten); Chosen(field.Override.Flatten, was) == was {
			claim(i, field.Locked.Name)
		}
	}
	choices := make([][]string, len(object.Fields))
	for i, field := range object.Fields {
		if rename != nil {
			choices[i] = rename(field.Schema)
		}
		if choices[i] == nil {
			choices[i] = renameForBinder(field.Schema.Name)
		}
		if choices[i] == nil {
			choices[i] = pluralChoices(object, field)
		}
		if choices[i] == nil {
			claim(i, Camel(field.Schema.Name))
		}
	}
	for i, field := range object.Fields {
		for _, choice := range choices[i] {
			claim(i, Camel(choice))
		}
		for name := field.Schema.Name; field.Name == ""; name += "_" {
			claim(i, name)
		}
	}
}

// renameForBinder moves a field off the names that a package schema or an SDK cannot hold at any depth.
func renameForBinder(name string) []string {
	isLetter := func(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
	isOdd := func(r rune) bool { return r != '_' && r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	switch {
	case name == "pulumi":
		return []string{"pulumi_info", "pulumi_"}
	case !strings.ContainsFunc(name, isLetter):
		name = "field_" + name
	case !strings.ContainsFunc(name, isOdd):
		return nil
	}
	name = strings.Join(strings.FieldsFunc(name, isOdd), "_")
	return []string{name, name + "_"}
}

func pluralChoices(object, field *Node) []string {
	if kind := field.Schema.Kind; kind != tfschema.List && kind != tfschema.Set || field.Flatten {
		return nil
	}
	plural := Plural(field.Schema.Name)
	if sibling := object.Attribute(plural); sibling != nil && sibling.Override.Name == "" {
		return nil
	}
	return []string{plural, field.Schema.Name}
}

// ReplaceUnreadyInput is the input of resources that have a readiness check.
const ReplaceUnreadyInput = "replaceUnready"

// renameInResource moves attributes off the names that Pulumi gives every resource. The candidates are
// pulumi-terraform-bridge's, so that programs written for it keep working.
func renameInResource(pkg, resource string, o *override.Resource, takesID bool) func(*tfschema.Node) []string {
	pkg = strings.ReplaceAll(pkg, "-", "_")
	return func(attribute *tfschema.Node) []string {
		switch name := attribute.Name; {
		case name == "id" && (!isPulumisID(attribute, o) || takesID && attribute.Implicit):
			return []string{resource + "_id", pkg + "_" + resource + "_id", "resource_id", pkg + "_id", "id_"}
		case name == "urn", o.ReplaceUnready != nil && Camel(name) == ReplaceUnreadyInput:
			return []string{pkg + "_" + name, name + "_"}
		case strings.HasPrefix(name, "__"):
			return []string{pkg + name}
		}
		return nil
	}
}

// renameInConfig moves provider settings off the names that the engine uses on a provider.
func renameInConfig(pkg string) func(*tfschema.Node) []string {
	return func(attribute *tfschema.Node) []string {
		switch name := attribute.Name; name {
		case "id", "urn", "pulumi", "version":
			return []string{strings.ReplaceAll(pkg, "-", "_") + "_" + name, name + "_"}
		}
		return nil
	}
}

// UsualName returns the name that a field gets when nothing else wants it.
func (n *Node) UsualName() string {
	if kind := n.Schema.Kind; (kind == tfschema.List || kind == tfschema.Set) && !n.Flatten {
		return cmp.Or(n.Locked.Name, Camel(Plural(n.Schema.Name)))
	}
	return cmp.Or(n.Locked.Name, Camel(n.Schema.Name))
}
