package validate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/suggest"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// scope says what a root object belongs to.
type scope struct{ resource, config, readyCheck bool }

var settings = scope{config: true}

// A generated name needs room for some of the resource's name and enough random digits.
const shortestAutoName = 4

func (c *checker) fields(section string, in scope, root *shape.Node, overrides map[string]override.Field) {
	for _, path := range slices.Sorted(maps.Keys(overrides)) {
		where := fmt.Sprintf("%s[%q]", section, path)
		parent, field := root, root
		for step := range strings.SplitSeq(path, ".") {
			if field != nil {
				parent = field.Innermost()
				field = parent.Attribute(step)
			}
		}
		switch {
		case field == nil:
			var paths []string
			root.Each(func(path string, _ *shape.Node) { paths = append(paths, path) })
			c.report(where, "there is no such attribute%s", suggest.DidYouMean(path, paths))
		case field.Hidden:
			c.report(where, "the timeouts block is no property; programs use the customTimeouts option")
		default:
			c.name(where+".Name", in, parent == root, parent, field)
			c.csharpName(where, field.Override.CSharpName, field.Name)
			c.settings(where, in, parent == root, field)
		}
	}
}

func (c *checker) name(where string, in scope, top bool, parent, field *shape.Node) {
	name := field.Override.Name
	reserved := name == "pulumi" || top && (in.resource || in.config) && (name == "id" || name == "urn") ||
		top && in.config && name == "version" || top && in.readyCheck && name == shape.ReplaceUnreadyInput
	switch {
	case name == "":
	case !identifier.MatchString(name):
		c.report(where, "%q is not a name, such as %q", name, shape.Camel(field.Schema.Name))
	case reserved || strings.HasPrefix(name, "__"):
		c.report(where, "the name %q is reserved", name)
	case field.Name != name:
		c.report(where, "%q is also the name of %s", name, parent.Field(name).Schema.Name)
	default:
		// The sibling would be pushed to another name without a word.
		for _, sibling := range parent.Fields {
			if sibling != field && sibling.Override.Name == "" && sibling.UsualName() == name {
				c.report(where, "%q is the name of %s; give that one a Name too", name, sibling.Schema.Name)
			}
		}
	}
}

func (c *checker) csharpName(where, name, usual string) {
	if name != "" && !identifier.MatchString(name) {
		c.report(where+".CSharpName", "%q is not a name, such as %q", name, shape.Pascal(usual)+"Name")
	}
}

func (c *checker) settings(where string, in scope, top bool, field *shape.Node) {
	o, kind := field.Override, field.Schema.Kind
	need := func(used bool, setting string, holds bool, what string) {
		if used && !holds {
			c.report(where+"."+setting, "this applies only to %s", what)
		}
	}
	topInput := top && field.Input
	need(o.Flatten != override.Default, "Flatten", kind == tfschema.List || kind == tfschema.Set, "a list or a set")
	need(o.Secret == override.No, "Secret", !field.Schema.WriteOnly, "a field that is not write-only")
	need(o.TypeName != "", "TypeName", field.Innermost().Schema.Kind == tfschema.Object, "an object or a collection of objects")
	need(len(o.Env) > 0, "Env", topInput && isPrimitive(kind), "a top-level input that is a string, a number or a boolean")
	need(o.Integer != override.Default, "Integer", field.Innermost().Schema.Kind == tfschema.Number, "a number or a collection of numbers")
	need(o.Default != "", "Default", topInput && isPrimitive(kind), "a top-level input that is a string, a number or a boolean")
	need(o.Default != "" && isPrimitive(kind), "Default", fits(o.Default, field), "a field whose type has that value")
	need(o.AutoName != nil, "AutoName", in.resource && topInput && kind == tfschema.String && o.File == 0,
		"a resource's top-level string input that takes no file")
	need(o.File != 0, "File", in.resource && topInput && kind == tfschema.String, "a resource's top-level string input")
	need(o.ReplacesResources, "ReplacesResources", in.config && topInput, "a top-level setting in Config")

	if o.TypeName != "" && !identifier.MatchString(o.TypeName) {
		c.report(where+".TypeName", "%q is not a name, such as %q", o.TypeName, shape.Pascal(field.Schema.Name))
	}
	if slices.ContainsFunc(o.Env, func(name string) bool { return name == "" || strings.ContainsAny(name, "=$ ") }) {
		c.report(where+".Env", "give each variable by its bare name")
	}
	if o.Flatten > override.No || o.Secret > override.No || o.Present > override.No || o.Integer > override.No || o.File > override.ArchiveBase64 {
		c.report(where, "Flatten, Secret, Present, Integer and File take only the constants of the package override")
	}
	c.autoName(where+".AutoName", o.AutoName)
}

func fits(text string, field *shape.Node) bool {
	_, problems := convert.Inputs(field, structpb.NewStringValue(text))
	return len(problems) == 0
}

func (c *checker) autoName(where string, a *override.AutoName) {
	if a != nil && a.MaxLength != 0 && a.MaxLength < shortestAutoName {
		c.report(where, "MaxLength must be 0 for no limit, or at least %d", shortestAutoName)
	}
	if a != nil && a.NoSeparator && a.Separator != "" {
		c.report(where, "give Separator or NoSeparator, not both")
	}
}
