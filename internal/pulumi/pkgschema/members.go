package pkgschema

import (
	"cmp"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// describer spells one member, or the provider's settings.
type describer struct {
	kind     shape.Kind
	typeName string
	docs     Describer
}

func describerOf(m surface.Member, info Info) describer {
	return describer{m.Kind, m.Name, info.describer}
}

// description returns that of a property, or with none that of the root.
func (d describer) description(o *surface.Object, p *surface.Property) string {
	switch {
	case d.docs != nil:
		return d.docs(d.kind, d.typeName, o, p)
	case p != nil:
		return text(p.Schema.Description)
	}
	return text(o.Schema.Description)
}

func (d describer) config(root *surface.Object) configSpec {
	inputs := d.inputs(root)
	for _, p := range root.Properties {
		if p.Input {
			showDefaults(inputs.Properties[p.Name], p.Override)
		}
	}
	return configSpec{inputs.Properties, inputs.Required}
}

// ProviderDescription also tells a schema of ours from another bridge's.
const ProviderDescription = "The provider's settings, for resources that do not use the stack's configuration."

// provider has only strings as outputs, since SDKs send every other setting as JSON text.
func (d describer) provider(root *surface.Object) resourceSpec {
	inputs := d.inputs(root)
	spec := resourceSpec{
		objectSpec:      objectSpec{Type: "object", Properties: properties{}},
		Description:     ProviderDescription,
		InputProperties: inputs.Properties, RequiredInputs: inputs.Required,
	}
	for name, property := range inputs.Properties {
		if property.Type == "string" {
			spec.Properties[name] = property
		}
	}
	return spec
}

func (d describer) resource(m surface.Member) resourceSpec {
	inputs, outputs := d.inputs(m.Root), d.outputs(m.Root)
	// Every resource has an id already.
	delete(outputs.Properties, "id")
	outputs.Required = slices.DeleteFunc(outputs.Required, func(name string) bool { return name == "id" })
	if m.Override.ReplaceUnready != nil {
		inputs.Properties[shape.ReplaceUnreadyInput] = &propertySpec{
			typeSpec:    typeSpec{Type: "boolean"},
			Description: "Replace the object when its stored state shows that it is not ready.",
		}
	}
	spec := resourceSpec{
		objectSpec: *outputs, Description: d.description(m.Root, nil), DeprecationMessage: deprecationOf(m),
		InputProperties: inputs.Properties, RequiredInputs: inputs.Required,
		StateInputs: &objectSpec{Type: "object", Properties: outputs.Properties},
	}
	for _, alias := range m.Override.Aliases {
		spec.Aliases = append(spec.Aliases, aliasSpec{alias})
	}
	_, class := shape.SplitToken(m.Token)
	spec.Language = inCSharp(m.Override.CSharpName)
	renameForCSharp(cmp.Or(m.Override.CSharpName, class), outputs.Properties)
	return spec
}

// actionNote is there since people take a function for something that only reads.
const actionNote = "This is an action: it does its work each time that it is called outside a preview."

func (d describer) function(m surface.Member) functionSpec {
	result := cmp.Or(resultOf(m), m.Root)
	spec := functionSpec{Description: d.description(m.Root, nil), DeprecationMessage: deprecationOf(m)}
	if m.Kind == shape.Action {
		spec.Description = strings.TrimSpace(actionNote + "\n\n" + spec.Description)
	}
	if inputs := d.inputs(m.Root); len(inputs.Properties) > 0 {
		spec.Inputs = inputs
	}
	if outputs := d.outputs(result); len(outputs.Properties) > 0 {
		spec.Outputs = outputs
		for _, property := range outputs.Properties {
			property.Secret = property.Secret || m.Kind == shape.Ephemeral
		}
	}
	if m.Positional {
		makePositional(&spec, m)
	}
	return spec
}

// objectType serves as both an input and an output. Only the Node.js generator can be told that more
// is required of an output.
func (d describer) objectType(o *surface.Object) *objectSpec {
	spec := d.outputs(o)
	_, class := shape.SplitToken(o.Token)
	renameForCSharp(class, spec.Properties)
	if o.OutputOnly && d.kind != shape.Resource {
		return spec
	}
	inputs, outputs := names(o, (*surface.Property).RequiredInput), spec.Required
	// In a function's types, pulumi-terraform-bridge requires all that an output has.
	spec.Required = names(o, func(p *surface.Property) bool {
		return p.RequiredInput() || d.kind != shape.Resource && p.Override.Present == override.Yes
	})
	if !slices.Equal(outputs, spec.Required) || !slices.Equal(inputs, spec.Required) {
		spec.Language = &objectLanguage{}
		spec.Language.NodeJS.RequiredOutputs = append([]string{}, outputs...)
		if !slices.Equal(inputs, spec.Required) {
			spec.Language.NodeJS.RequiredInputs = append([]string{}, inputs...)
		}
	}
	return spec
}

// renameForCSharp renames the property that has the name of its class, which C# forbids.
func renameForCSharp(class string, all properties) {
	if property := all[strings.ToLower(class[:1])+class[1:]]; property != nil && property.Language == nil {
		property.Language = inCSharp(class + "Value")
	}
}

func names(o *surface.Object, match func(*surface.Property) bool) []string {
	var matched []string
	for i := range o.Properties {
		if match(&o.Properties[i]) {
			matched = append(matched, o.Properties[i].Name)
		}
	}
	return matched
}

func (d describer) inputs(o *surface.Object) *objectSpec {
	spec := &objectSpec{Type: "object", Properties: properties{}, Required: names(o, (*surface.Property).RequiredInput)}
	for i := range o.Properties {
		p := &o.Properties[i]
		if !p.Input {
			continue
		}
		property := d.property(o, p)
		property.WillReplaceOnChanges = p.Schema.ForceNew && d.kind == shape.Resource
		if file := p.Override.File; shape.IsArchive(file) {
			property.typeSpec = typeSpec{Ref: "pulumi.json#/Archive"}
		} else if file != 0 {
			property.typeSpec = typeSpec{Ref: "pulumi.json#/Asset"}
		}
		property.Description = WithDefaults(property.Description, p)
		spec.Properties[p.Name] = property
	}
	return spec
}

func (d describer) outputs(o *surface.Object) *objectSpec {
	spec := &objectSpec{Type: "object", Properties: properties{}, Required: names(o, (*surface.Property).RequiredOutput)}
	for i := range o.Properties {
		spec.Properties[o.Properties[i].Name] = d.property(o, &o.Properties[i])
	}
	return spec
}

func (d describer) property(o *surface.Object, p *surface.Property) *propertySpec {
	spec := &propertySpec{
		typeSpec: innermostType(p), Secret: p.Secret, DeprecationMessage: line(p.Schema.Deprecated),
		Description: d.description(o, p),
	}
	spec.Language = inCSharp(p.Override.CSharpName)
	for _, collection := range slices.Backward(p.Collections) {
		if elem := spec.typeSpec; collection == tfschema.Map {
			spec.typeSpec = typeSpec{Type: "object", AdditionalProperties: &elem}
		} else {
			spec.typeSpec = typeSpec{Type: "array", Items: &elem}
		}
	}
	return spec
}

func innermostType(p *surface.Property) typeSpec {
	switch kind := p.Innermost.Kind; {
	case p.Object != nil:
		return typeSpec{Ref: "#/types/" + p.Object.Token}
	case p.IsInteger():
		return typeSpec{Type: "integer"}
	case kind == tfschema.Bool:
		return typeSpec{Type: "boolean"}
	case kind == tfschema.String, kind == tfschema.Number:
		return typeSpec{Type: kind.String()}
	}
	return typeSpec{Ref: "pulumi.json#/Any"}
}
