package sdk

import (
	"fmt"
	"strconv"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// convertResource gives the types and forms of the SDK's CoreConfigSchema, with the flags that it
// drops. Like CoreConfigSchema, it panics on a schema that has no type.
func convertResource(r *schema.Resource, mode seam.Mode) *tfschema.Resource {
	declared := r.SchemaMap()
	fields := convertFields(declared, true)
	if declared["id"] == nil {
		fields = append(fields, &tfschema.Node{Name: "id", Kind: tfschema.String, Optional: true, Computed: true, Implicit: true})
	}
	if r.Timeouts != nil && declared[schema.TimeoutsConfigKey] == nil {
		fields = append(fields, timeoutsBlock(r.Timeouts))
	}
	root := tfschema.NewObject(fields...)
	root.Description, root.Deprecated = schema.ResourceDescriptionBuilder(r), r.DeprecationMessage
	root.FromSDK = true

	converted := &tfschema.Resource{Root: root, Version: int64(r.SchemaVersion)}
	switch {
	case mode != seam.Managed:
	case r.Identity != nil:
		converted.Identity, converted.IdentityVersion = convertIdentity(r.Identity.SchemaMap()), r.Identity.Version
	default:
		converted.HasClassicPath = !root.Contains(func(n *tfschema.Node) bool { return n.WriteOnly })
	}
	return converted
}

func timeoutsBlock(t *schema.ResourceTimeout) *tfschema.Node {
	var fields []*tfschema.Node
	for name, duration := range map[string]*time.Duration{
		schema.TimeoutCreate: t.Create, schema.TimeoutRead: t.Read, schema.TimeoutUpdate: t.Update,
		schema.TimeoutDelete: t.Delete, schema.TimeoutDefault: t.Default,
	} {
		if duration != nil {
			fields = append(fields, &tfschema.Node{Name: name, Kind: tfschema.String, Optional: true})
		}
	}
	block := tfschema.NewObject(fields...)
	block.Name, block.Form, block.Timeouts = schema.TimeoutsConfigKey, tfschema.Block, true
	return block
}

func convertIdentity(declared map[string]*schema.Schema) *tfschema.Node {
	fields := convertFields(declared, false)
	for _, field := range fields {
		field.Required, field.Optional = declared[field.Name].RequiredForImport, declared[field.Name].OptionalForImport
	}
	return tfschema.NewObject(fields...)
}

// convertFields converts the fields of an object. Below an attribute, none of them is a block.
func convertFields(declared map[string]*schema.Schema, inBlock bool) []*tfschema.Node {
	fields := make([]*tfschema.Node, 0, len(declared)+2)
	for name, s := range declared {
		field := convertField(s, inBlock)
		field.Name = name
		fields = append(fields, field)
	}
	return fields
}

func convertField(s *schema.Schema, inBlock bool) *tfschema.Node {
	block := inBlock && isBlock(s)
	field := convertType(s, block)
	field.Required, field.Optional, field.Computed = s.Required, s.Optional, s.Computed
	field.WriteOnly, field.ForceNew = s.WriteOnly, s.ForceNew
	field.Default = defaultText(s)
	field.Description, field.Deprecated = schema.SchemaDescriptionBuilder(s), s.Deprecated

	if _, ok := s.Elem.(*schema.Resource); ok && s.Type == schema.TypeMap {
		// The SDK reads this as a map of strings.
		sensitive := field.Elem.Contains(func(n *tfschema.Node) bool { return n.Sensitive })
		field.Elem = &tfschema.Node{Kind: tfschema.String, Sensitive: sensitive}
	}
	if block {
		field.Form = tfschema.Block
		field.MinItems, field.MaxItems = blockBounds(s)
	} else if s.Required && s.DefaultFunc != nil {
		field.EnvDependent = true
		if value, err := s.DefaultFunc(); err != nil || value != nil {
			field.Required, field.Optional = false, true
		}
	}
	return field
}

// defaultText goes by the field's type, as the SDK takes "3" for the number and 3 for the string.
func defaultText(s *schema.Schema) string {
	switch {
	case s.Default == nil:
		return ""
	case s.Type == schema.TypeString:
		return strconv.Quote(fmt.Sprint(s.Default))
	}
	return fmt.Sprint(s.Default)
}

func isBlock(s *schema.Schema) bool {
	if _, ok := s.Elem.(*schema.Resource); !ok || s.Type == schema.TypeMap || s.ConfigMode == schema.SchemaConfigModeAttr {
		return false
	}
	return s.ConfigMode == schema.SchemaConfigModeBlock || s.Optional || !s.Computed
}

// blockBounds returns the counts that Terraform core enforces. The SDK checks the rest itself.
func blockBounds(s *schema.Schema) (minItems, maxItems int) {
	switch {
	case s.Optional:
		return 0, s.MaxItems
	case s.Computed:
		return 0, 0
	case s.Required:
		return max(s.MinItems, 1), s.MaxItems
	default:
		return s.MinItems, s.MaxItems
	}
}

var kinds = map[schema.ValueType]tfschema.Kind{
	schema.TypeString: tfschema.String, schema.TypeBool: tfschema.Bool,
	schema.TypeInt: tfschema.Number, schema.TypeFloat: tfschema.Number,
	schema.TypeList: tfschema.List, schema.TypeSet: tfschema.Set, schema.TypeMap: tfschema.Map,
}

// convertType converts what a field and an element have in common.
func convertType(s *schema.Schema, block bool) *tfschema.Node {
	kind, ok := kinds[s.Type]
	if !ok {
		panic(fmt.Sprintf("invalid Schema.Type %s", s.Type))
	}
	node := &tfschema.Node{Kind: kind, Integer: s.Type == schema.TypeInt, Sensitive: s.Sensitive}
	if kind != tfschema.List && kind != tfschema.Set && kind != tfschema.Map {
		return node
	}
	if kind != tfschema.Map {
		node.MinItems, node.MaxItems = s.MinItems, s.MaxItems
	}
	switch elem := s.Elem.(type) {
	case nil:
		node.Elem = &tfschema.Node{Kind: tfschema.String}
	case schema.ValueType:
		node.Elem = convertType(&schema.Schema{Type: elem}, false)
	case *schema.Schema:
		node.Elem = convertType(elem, false)
	case *schema.Resource:
		node.Elem = tfschema.NewObject(convertFields(elem.SchemaMap(), block)...)
	default:
		panic(fmt.Sprintf("invalid Schema.Elem of type %T", elem))
	}
	return node
}
