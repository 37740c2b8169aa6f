package casegen

import (
	"fmt"
	"go/format"
	"strings"
)

// GoString returns the case as a Go expression, for a file that dot-imports this package.
func (c Case) GoString() string {
	var steps strings.Builder
	for _, step := range c.Steps {
		parts := []string{"Body: `\n" + step.Body + "`"}
		if step.Refresh {
			parts[0] = "Refresh: true"
		} else if step.Destroy {
			parts[0] = "Destroy: true"
		}
		if step.Upgraded {
			parts = []string{"Upgraded: true", parts[0]}
		}
		fmt.Fprintf(&steps, "{%s},\n", strings.Join(parts, ", "))
	}
	source := fmt.Sprintf("Case{\nName: %q%s,\nFields: %s,\nSteps: []Step{\n%s},\n}", c.Name, goTraits(c.Is), goFields(c.Fields), &steps)
	if formatted, err := format.Source([]byte(source)); err == nil {
		return string(formatted)
	}
	return source
}

func goFields(fields []*Field) string {
	var out strings.Builder
	for _, f := range fields {
		out.WriteString(goField(f) + ",\n")
	}
	return "[]*Field{\n" + out.String() + "}"
}

func goField(f *Field) string {
	text := "Kind: " + kindNames[f.Kind] + goTraits(f.Is)
	if f.Name != "" {
		text = fmt.Sprintf("Name: %q, %s", f.Name, text)
	}
	if f.Elem != nil {
		text += ", Elem: &Field" + goField(f.Elem)
	}
	if len(f.Fields) > 0 {
		text += ", Fields: " + goFields(f.Fields)
	}
	return "{" + text + "}"
}

func goTraits(t Trait) string {
	if t == 0 {
		return ""
	}
	return ", Is: " + t.String()
}

func (t Trait) String() string {
	var names []string
	for i, name := range traitNames {
		if t.Any(1 << i) {
			names = append(names, name)
		}
	}
	return strings.Join(names, " | ")
}
