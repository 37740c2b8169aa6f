package casegen

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
)

// ComputedInt is what a provider computes for an integer. A float64 cannot hold it.
const ComputedInt = 2961068737224365485

// sdkObject is the behaviour of an SDKv2 resource. Each answer follows from the request alone.
type sdkObject struct{ root *Field }

func (o sdkObject) create(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
	d.SetId("it")
	return o.update(ctx, d, meta)
}

func (o sdkObject) update(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	return o.set(d, o.root.Is.Any(Echoes), fill)
}

func (o sdkObject) read(_ context.Context, d *schema.ResourceData, _ any) diag.Diagnostics {
	if o.root.Is.Any(Vanishes) {
		d.SetId("")
		return nil
	}
	return o.set(d, true, drift)
}

func (sdkObject) delete(context.Context, *schema.ResourceData, any) diag.Diagnostics { return nil }

// set rewrites the fields with edit. Unless all is true, it sets only those that change.
func (o sdkObject) set(d *schema.ResourceData, all bool, edit func(*Field, any) any) diag.Diagnostics {
	var err error
	for _, f := range o.root.Fields {
		given := rewrite(f, d.Get(f.Name), func(_ *Field, v any) any { return v })
		if edited := rewrite(f, given, edit); !f.Is.Any(WriteOnly) && (all || !reflect.DeepEqual(given, edited)) {
			err = errors.Join(err, d.Set(f.Name, edited))
		}
	}
	if o.root.Is.Any(Identity) {
		identity, missing := d.Identity()
		if missing != nil {
			return diag.FromErr(missing)
		}
		err = errors.Join(err, identity.Set("key", d.Id()))
	}
	return diag.FromErr(err)
}

// rewrite copies what d.Get returned, with lists for sets, and edits it from the leaves up.
func rewrite(f *Field, v any, edit func(*Field, any) any) any {
	switch given := v.(type) {
	case *schema.Set:
		return rewrite(f, given.List(), edit)
	case []any:
		elems := make([]any, len(given))
		for i, elem := range given {
			elems[i] = rewrite(f.Elem, elem, edit)
		}
		v = elems
	case map[string]any:
		entries := maps.Clone(given)
		for _, field := range f.Fields {
			entries[field.Name] = rewrite(field, given[field.Name], edit)
		}
		v = entries
	case nil:
		if f.Kind == Object {
			return rewrite(f, map[string]any{}, edit) // the SDK's word for a block in which nothing is set
		}
	}
	return edit(f, v)
}

func isZero(v any) bool {
	value := reflect.ValueOf(v)
	return v == nil || value.IsZero() || (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0
}

func fill(f *Field, v any) any {
	if f.Is.Any(Computed) && isZero(v) {
		return computed(f)
	}
	return v
}

func computed(f *Field) any {
	switch f.Kind {
	case List, Set:
		return []any{computed(f.Elem)}
	case Map:
		return map[string]any{"made_key": computed(f.Elem)}
	case Object:
		fields := map[string]any{}
		for _, field := range f.Fields {
			fields[field.Name] = computed(field)
		}
		return fields
	}
	return [...]any{String: "made", Int: ComputedInt, Float: 0.3, Bool: true}[f.Kind]
}

func drift(f *Field, v any) any {
	switch {
	case f.Is.Any(Cleared) && f.Elem != nil && f.Kind != Map:
		return []any{}
	case f.Is.Any(Cleared):
		return nil
	case !f.Is.Any(Drifts):
		return v
	}
	switch v := v.(type) {
	case string:
		return map[bool]string{true: "A", false: v + "+"}[v == "a"]
	case int:
		return v + 1
	case float64:
		return v + 0.5
	case bool:
		return !v
	case []any:
		if len(v) > 0 {
			return v[1:]
		}
	case map[string]any:
		v["drifted_key"] = computed(f.Elem)
		return v
	}
	return computed(f)
}

func (o sdkObject) customizeDiff(_ context.Context, d *schema.ResourceDiff, _ any) error {
	changed := slices.ContainsFunc(o.root.Fields, func(f *Field) bool { return f.Configurable() && d.HasChange(f.Name) })
	var err error
	for _, f := range o.root.Fields {
		unset := d.GetRawConfig().GetAttr(f.Name).IsNull()
		switch {
		case f.Is.Any(Recomputed) && unset && changed:
			err = errors.Join(err, d.SetNewComputed(f.Name))
		case f.Is.Any(Planned) && unset:
			err = errors.Join(err, d.SetNew(f.Name, computed(f)))
		case f.Is.Any(Guarded) && d.Id() != "" && d.HasChange(f.Name):
			_ = d.ForceNew(f.Name) // it fails where the change is one that the SDK cannot see
		}
	}
	return err
}
