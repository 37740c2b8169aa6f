package sdknames

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// place is the sort of object that holds a property. Each is a bit.
type place uint8

const (
	inResource place = 1 << iota
	inSettings
	inArguments
	inResult
	inType

	classes    = inResource | inSettings
	outputs    = classes | inResult | inType
	everywhere = outputs | inArguments
)

func placeOf(o owner) place {
	switch m := o.member; {
	case o.object != m.Root:
		return inType
	case m.Name == "":
		return inSettings
	case m.Kind == shape.Resource:
		return inResource
	case m.Result != nil:
		return inArguments
	case o.property.Input:
		return inArguments | inResult
	}
	return inResult
}

func (s *sdks) checkProperties(m *surface.Member, object *surface.Object) {
	declared := make(map[declaration]owner, 2*len(object.Properties))
	for i := range object.Properties {
		o := owner{m, object, &object.Properties[i]}
		if reason := unfit(o, o.property.Name); reason != "" {
			s.report(reason, o)
		}
		for _, d := range ofProperty(o, o.property.Name) {
			if other, taken := declared[d]; taken && other != o {
				s.report("clashes over "+d.name+" in "+d.scope.String(), other, o)
			}
			declared[d] = o
		}
	}
}

// ofProperty returns a property's names, with those that a generator gives it in place of a reserved one.
func ofProperty(o owner, name string) declarations {
	field, parameter := title(name), shape.PythonName(name)
	d := declarations{{goPackage, field}, {pythonModule, parameter}}
	switch field {
	case "ID", "URN", "GetProvider":
		d.add(goPackage, field, "_")
	case "ElementType":
		d.add(goPackage, field, "_", "Prop")
		d.add(goPackage, "Get"+field, "_")
	case "IsSecret":
		d.add(goPackage, field, "Prop")
		d.add(goPackage, "Get", field)
	}
	if (parameter == "opts" || parameter == "resource_name") && placeOf(o)&classes != 0 {
		d.add(pythonModule, parameter, "_")
	}
	return d
}

// unfit says why a property cannot have a name, whatever its siblings are called.
func unfit(o owner, name string) string {
	at, field := placeOf(o), title(name)
	if first, _ := utf8.DecodeRuneInString(field); !unicode.IsUpper(first) {
		return "cannot be exported in Go"
	}
	switch {
	case at == inResource && name == "id":
		return "" // the schema leaves it out
	case goMembers[field]&at != 0 || at != inResource && isGoConversion(o, field):
		return "is reserved in Go"
	case typeScriptMembers[name]&at != 0,
		at == inSettings && (strings.Contains(name, "-") || slices.Contains(typeScriptWords, name)):
		return "is reserved in TypeScript"
	case pythonMembers[shape.PythonName(name)]&at != 0:
		return "is reserved in Python"
	}
	return ""
}

// isGoConversion reports a method such as ToDogCollarPtrOutput.
func isGoConversion(o owner, field string) bool {
	if !strings.HasPrefix(field, "To") || !strings.HasSuffix(strings.TrimSuffix(field, "WithContext"), "Output") {
		return false
	}
	token := o.member.Token
	if o.object != o.member.Root {
		token = o.object.Token
	}
	return strings.Contains(field, strings.TrimPrefix(classOf(token), "Get"))
}
