package casegen

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// SDKProvider returns a provider with the resource of each SDKv2 case, in the version that a step runs
// on. It keeps nothing between calls, so any number of CLIs can use it at once.
func SDKProvider(step int, cases ...Case) *schema.Provider {
	p := &schema.Provider{ResourcesMap: map[string]*schema.Resource{}}
	for _, c := range cases {
		p.ResourcesMap[c.Type()] = c.sdkResource(c.RootAt(step))
	}
	return p
}

// ValidateSDK returns why SDKv2 would refuse the case's schema, in either version.
func (c Case) ValidateSDK() error {
	if err := c.sdkResource(c.Root(false)).InternalValidate(nil, true); err != nil {
		return err
	}
	return c.sdkResource(c.Root(true)).InternalValidate(nil, true)
}

func (c Case) sdkResource(root *Field) *schema.Resource {
	object := sdkObject{root}
	r := &schema.Resource{
		Schema:        sdkFields(root),
		CreateContext: object.create,
		ReadContext:   object.read,
		UpdateContext: object.update,
		DeleteContext: object.delete,
		UseJSONNumber: root.Is.Any(ExactNumbers),
	}
	for _, f := range root.Fields {
		if f.Is.Any(Recomputed | Planned | Guarded) {
			r.CustomizeDiff = object.customizeDiff
		}
	}
	// The SDK refuses an Update that no top-level field could lead to, though a nested one can.
	if !slices.ContainsFunc(root.Fields, func(f *Field) bool { return f.Configurable() && !f.Is.Any(ForceNew) }) {
		r.Schema["spare"] = &schema.Schema{Type: schema.TypeString, Optional: true}
	}
	if root.Is.Any(Timeouts) {
		r.Timeouts = &schema.ResourceTimeout{Create: new(7 * time.Minute), Delete: new(time.Hour)}
	}
	if root.Is.Any(Identity) {
		r.Identity = &schema.ResourceIdentity{SchemaFunc: func() map[string]*schema.Schema {
			return map[string]*schema.Schema{"key": {Type: schema.TypeString, RequiredForImport: true}}
		}}
	}
	if root.Is.Any(Versioned) {
		r.SchemaVersion = 1
		r.StateUpgraders = []schema.StateUpgrader{{
			Type: c.sdkResource(c.Root(false)).CoreConfigSchema().ImpliedType(),
			Upgrade: func(_ context.Context, state map[string]any, _ any) (map[string]any, error) {
				return Rename(root, state), nil
			},
		}}
	}
	return r
}

// Rename is a state upgrade: it moves the values of the root's Renamed fields.
func Rename[V any](root *Field, state map[string]V) map[string]V {
	for _, f := range root.Fields {
		if v, had := state[f.FormerName()]; had {
			delete(state, f.FormerName())
			state[f.Name] = v
		}
	}
	return state
}

var sdkTypes = map[Kind]schema.ValueType{
	String: schema.TypeString, Int: schema.TypeInt, Float: schema.TypeFloat, Bool: schema.TypeBool,
	List: schema.TypeList, Set: schema.TypeSet, Map: schema.TypeMap,
}

// Default returns a primitive field's default, in the type that SDKv2 has for it.
func (f *Field) Default() any {
	if f.Is.Any(NewDefault) {
		return [...]any{String: "", Int: 0, Float: 0.0, Bool: false}[f.Kind]
	}
	return [...]any{String: "b", Int: 2, Float: 0.1, Bool: true}[f.Kind]
}

func sdkFields(object *Field) map[string]*schema.Schema {
	fields := map[string]*schema.Schema{}
	for _, f := range object.Fields {
		fields[f.Name] = sdkSchema(f)
	}
	return fields
}

func sdkSchema(f *Field) *schema.Schema {
	s := &schema.Schema{
		Type: sdkTypes[f.Kind], Required: f.Is.Any(Required), Optional: f.Is.Any(Optional), Computed: f.Is.Any(Computed),
		Sensitive: f.Is.Any(Sensitive), WriteOnly: f.Is.Any(WriteOnly), ForceNew: f.Is.Any(ForceNew),
	}
	if f.Is.Any(Default) {
		s.Default = f.Default()
	}
	if f.Is.Any(Single) {
		s.MaxItems = 1
	}
	if f.Is.Any(Nested) {
		s.ConfigMode = schema.SchemaConfigModeAttr
	}
	if f.Is.Any(Lowered) {
		s.StateFunc = func(v any) string { return strings.ToLower(fmt.Sprint(v)) }
	}
	if f.Is.Any(Caseless | Kept) {
		s.DiffSuppressOnRefresh = f.Is.Any(Caseless) && f.Is.Any(Drifts)
		s.DiffSuppressFunc = func(key, before, after string, _ *schema.ResourceData) bool {
			removed := after == "" || after == "0" && strings.HasSuffix(key, ".#")
			return f.Is.Any(Caseless) && strings.EqualFold(before, after) || f.Is.Any(Kept) && removed
		}
	}
	if f.Is.Any(Hashed) && f.Kind == Set {
		s.Set = func(elem any) int { return schema.HashString(strings.ToLower(hashedPart(f.Elem, elem))) }
	}
	if f.Is.Any(Block | Nested) {
		s.Elem = &schema.Resource{Schema: sdkFields(f.Elem)}
	} else if f.Elem != nil {
		s.Elem = sdkSchema(f.Elem)
	}
	return s
}

// hashedPart is the text of an element, but of an object only its first field if that is a required
// primitive. Any other can read alike in two elements, and which one the SDK then keeps is random.
func hashedPart(f *Field, v any) string {
	switch v := v.(type) {
	case *schema.Set:
		return hashedPart(f, v.List())
	case []any:
		var text strings.Builder
		for _, elem := range v {
			text.WriteString(hashedPart(f.Elem, elem) + ";")
		}
		return text.String()
	case map[string]any:
		var text strings.Builder
		for i, field := range f.Fields {
			if text.WriteString(hashedPart(field, v[field.Name]) + ";"); i == 0 && field.Is.Any(Required) && field.Primitive() {
				break
			}
		}
		if f.Kind == Object {
			return text.String()
		}
	}
	return fmt.Sprint(v)
}
