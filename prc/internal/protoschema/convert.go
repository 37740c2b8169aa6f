package protoschema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

func convertBlock(block *tfprotov6.SchemaBlock) (*tfschema.Node, error) {
	if block == nil {
		return tfschema.NewObject(), nil
	}
	fields, err := convertAttributes(block.Attributes)
	if err != nil {
		return nil, err
	}
	for _, nested := range block.BlockTypes {
		field, err := convertNestedBlock(nested)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", nested.TypeName, err)
		}
		fields = append(fields, field)
	}
	object := tfschema.NewObject(fields...)
	object.Description, object.Deprecated = block.Description, deprecation(block.Deprecated, block.DeprecationMessage)
	return object, nil
}

func convertNestedBlock(nested *tfprotov6.SchemaNestedBlock) (*tfschema.Node, error) {
	object, err := convertBlock(nested.Block)
	if err != nil {
		return nil, err
	}
	description, deprecated := object.Description, object.Deprecated
	object.Description, object.Deprecated = "", ""

	field, form := object, tfschema.GroupBlock
	if nested.Nesting != tfprotov6.SchemaNestedBlockNestingModeGroup {
		form = tfschema.Block
		// The modes that blocks and attributes have in common have the same numbers.
		if field, err = nest(object, tfprotov6.SchemaObjectNestingMode(nested.Nesting)); err != nil {
			return nil, err
		}
	}
	field.Name, field.Form = nested.TypeName, form
	field.Description, field.Deprecated = description, deprecated
	field.MinItems, field.MaxItems = int(nested.MinItems), int(nested.MaxItems)
	return field, nil
}

func nest(object *tfschema.Node, mode tfprotov6.SchemaObjectNestingMode) (*tfschema.Node, error) {
	switch mode {
	case tfprotov6.SchemaObjectNestingModeSingle:
		return object, nil
	case tfprotov6.SchemaObjectNestingModeList:
		return &tfschema.Node{Kind: tfschema.List, Elem: object}, nil
	case tfprotov6.SchemaObjectNestingModeSet:
		return &tfschema.Node{Kind: tfschema.Set, Elem: object}, nil
	case tfprotov6.SchemaObjectNestingModeMap:
		return &tfschema.Node{Kind: tfschema.Map, Elem: object}, nil
	default:
		return nil, fmt.Errorf("unknown nesting mode %d", mode)
	}
}

func convertAttributes(attributes []*tfprotov6.SchemaAttribute) ([]*tfschema.Node, error) {
	fields := make([]*tfschema.Node, len(attributes))
	for i, a := range attributes {
		field, err := attributeType(a)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", a.Name, err)
		}
		field.Name, field.Description, field.Deprecated = a.Name, a.Description, deprecation(a.Deprecated, a.DeprecationMessage)
		field.Required, field.Optional, field.Computed = a.Required, a.Optional, a.Computed
		field.Sensitive, field.WriteOnly = a.Sensitive, a.WriteOnly
		fields[i] = field
	}
	return fields, nil
}

func attributeType(a *tfprotov6.SchemaAttribute) (*tfschema.Node, error) {
	if a.NestedType == nil {
		return convertType(a.Type)
	}
	fields, err := convertAttributes(a.NestedType.Attributes)
	if err != nil {
		return nil, err
	}
	field, err := nest(tfschema.NewObject(fields...), a.NestedType.Nesting)
	if err != nil {
		return nil, err
	}
	field.Form = tfschema.NestedAttribute
	return field, nil
}

// deprecation returns a reason also where the provider gives none, as older ones cannot.
func deprecation(deprecated bool, message string) string {
	if deprecated {
		return cmp.Or(message, "Deprecated by the provider.")
	}
	return message
}

// markSDKFields marks what SDKv2 adds to a resource. The protocol does not say which fields those
// are, so they are known by their exact form.
func markSDKFields(root *tfschema.Node, mode seam.Mode) {
	plainString := func(n *tfschema.Node) bool {
		return n.Kind == tfschema.String && n.Optional && n.Description == "" && !n.Sensitive && !n.WriteOnly
	}
	// A data source's id of this form may well be what it looks up.
	if id := root.Field("id"); id != nil && mode == seam.Managed {
		id.Implicit = plainString(id) && id.Computed
	}
	if block := root.Field("timeouts"); block != nil && block.Form == tfschema.Block && block.Kind == tfschema.Object {
		block.Timeouts = !slices.ContainsFunc(block.Fields, func(f *tfschema.Node) bool {
			return !plainString(f) || f.Computed || !slices.Contains([]string{"create", "read", "update", "delete", "default"}, f.Name)
		})
	}
}

func convertIdentity(identity *tfprotov6.ResourceIdentitySchema) (*tfschema.Node, error) {
	attributes := make([]*tfprotov6.SchemaAttribute, len(identity.IdentityAttributes))
	for i, a := range identity.IdentityAttributes {
		attributes[i] = &tfprotov6.SchemaAttribute{
			Name: a.Name, Type: a.Type, Description: a.Description,
			Required: a.RequiredForImport, Optional: a.OptionalForImport,
		}
	}
	return convertBlock(&tfprotov6.SchemaBlock{Attributes: attributes})
}

func convertFunction(f *tfprotov6.Function) (*tfschema.Function, error) {
	if f == nil || f.Return == nil {
		return nil, errors.New("no return type")
	}
	declared := f.Parameters
	if f.VariadicParameter != nil {
		declared = append(slices.Clip(declared), f.VariadicParameter)
	}
	attributes := make([]*tfprotov6.SchemaAttribute, len(declared))
	for i, p := range declared {
		attributes[i] = &tfprotov6.SchemaAttribute{
			Name: p.Name, Type: p.Type, Description: p.Description,
			Required: !p.AllowNullValue, Optional: p.AllowNullValue,
		}
	}
	parameters, err := convertAttributes(attributes)
	if err != nil {
		return nil, err
	}
	function := &tfschema.Function{
		Parameters:  parameters[:len(f.Parameters)],
		Description: cmp.Or(f.Description, f.Summary),
		Deprecated:  f.DeprecationMessage,
	}
	if f.VariadicParameter != nil {
		function.Variadic = parameters[len(f.Parameters)]
	}
	function.Return, err = convertType(f.Return.Type)
	return function, err
}
