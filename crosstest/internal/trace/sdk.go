package trace

import (
	"context"
	"fmt"
	"slices"

	sdkcty "github.com/hashicorp/go-cty/cty"
	sdkmsgpack "github.com/hashicorp/go-cty/cty/msgpack"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/msgpack"

	"github.com/planbridge/planbridge/internal/seam"
)

// SDKSource is the source of a provider that is embedded, and at least in part written with SDKv2.
type SDKSource interface {
	// NewSDK returns that part as its author made it.
	NewSDK() *schema.Provider
}

// editable is the source of an embedded SDKv2 provider.
type editable interface {
	Edited(edit func(*schema.Provider)) seam.Source
}

// watchSDK makes an embedded provider's own functions add what they see to the call that runs them.
func (r *recorder) watchSDK(source seam.Source) seam.Source {
	embedded, ok := source.(editable)
	if !ok {
		return source
	}
	r.embedded = true
	return embedded.Edited(r.watch)
}

// watch works on copies, since providers share their resources.
func (r *recorder) watch(p *schema.Provider) {
	watched := make(map[string]*schema.Resource, len(p.ResourcesMap))
	for typeName, shared := range p.ResourcesMap {
		watched[typeName] = new(*shared)
		watcher{r, typeName}.wrap(watched[typeName])
	}
	p.ResourcesMap = watched
}

type watcher struct {
	*recorder
	typeName string
}

type (
	plainFunc   = func(*schema.ResourceData, any) error
	contextFunc = func(context.Context, *schema.ResourceData, any) diag.Diagnostics
)

func (w watcher) wrap(r *schema.Resource) {
	r.Create, r.Read = w.plain("Create", r.Create), w.plain("Read", r.Read)
	r.Update, r.Delete = w.plain("Update", r.Update), w.plain("Delete", r.Delete)
	r.CreateContext, r.CreateWithoutTimeout = w.context("Create", r.CreateContext), w.context("Create", r.CreateWithoutTimeout)
	r.ReadContext, r.ReadWithoutTimeout = w.context("Read", r.ReadContext), w.context("Read", r.ReadWithoutTimeout)
	r.UpdateContext, r.UpdateWithoutTimeout = w.context("Update", r.UpdateContext), w.context("Update", r.UpdateWithoutTimeout)
	r.DeleteContext, r.DeleteWithoutTimeout = w.context("Delete", r.DeleteContext), w.context("Delete", r.DeleteWithoutTimeout)
	if customize := r.CustomizeDiff; customize != nil {
		r.CustomizeDiff = func(ctx context.Context, d *schema.ResourceDiff, meta any) error {
			w.see("CustomizeDiff", d)
			return customize(ctx, d, meta)
		}
	}
}

func (w watcher) plain(name string, f plainFunc) plainFunc {
	if f == nil {
		return nil
	}
	return func(d *schema.ResourceData, meta any) error {
		w.see(name, d)
		return f(d, meta)
	}
}

func (w watcher) context(name string, f contextFunc) contextFunc {
	if f == nil {
		return nil
	}
	return func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		w.see(name, d)
		return f(ctx, d, meta)
	}
}

// view is what ResourceData and ResourceDiff have in common.
type view interface {
	GetRawConfig() sdkcty.Value
	GetRawPlan() sdkcty.Value
	GetRawState() sdkcty.Value
	Get(key string) any
}

func (w watcher) see(function string, d view) {
	call, state := w.turn(w.typeName).call, w.Schemas.typesOf(w.typeName).state
	again := slices.Contains(call.Ran, function)
	if call.Ran = append(call.Ran, function); again {
		return
	}
	got := map[string]cty.Value{}
	for name := range state.AttributeTypes() {
		got[name] = get(d, name)
	}
	call.Fields = append(call.Fields,
		rawField(function+".RawConfig", d.GetRawConfig(), state),
		rawField(function+".RawPlan", d.GetRawPlan(), state),
		rawField(function+".RawState", d.GetRawState(), state),
		Known(function+".Get", cty.ObjectVal(got)))
	if data, ok := d.(*schema.ResourceData); ok {
		call.Fields = append(call.Fields, Known(function+".Timeout", cty.StringVal(data.Timeout(function).String())))
	}
}

func rawField(name string, v sdkcty.Value, of cty.Type) Field {
	if v.IsNull() {
		return Field{Name: name}
	}
	data, err := sdkmsgpack.Marshal(v, v.Type())
	if err != nil {
		return Known(name, cty.StringVal(err.Error()))
	}
	return Field{name, data, func() (cty.Value, error) { return msgpack.Unmarshal(data, of) }}
}

// get is d.Get. The SDK panics on some values, and a provider that never asks for them must not.
func get(d view, name string) (v cty.Value) {
	defer func() {
		if recover() != nil {
			v = cty.StringVal("(d.Get panics)")
		}
	}()
	return fromGo(d.Get(name))
}

func fromGo(v any) cty.Value {
	switch v := v.(type) {
	case nil:
		return cty.NullVal(cty.DynamicPseudoType)
	case string:
		return cty.StringVal(v)
	case bool:
		return cty.BoolVal(v)
	case int:
		return cty.NumberIntVal(int64(v))
	case float64:
		return cty.NumberFloatVal(v)
	case *schema.Set:
		// A set's order follows its hashes, which generated values change.
		return fromGo(v.List()).Mark(Unordered)
	case []any:
		elems := make([]cty.Value, len(v))
		for i, elem := range v {
			elems[i] = fromGo(elem)
		}
		return cty.TupleVal(elems)
	case map[string]any:
		fields := map[string]cty.Value{}
		for key, field := range v {
			fields[key] = fromGo(field)
		}
		return cty.ObjectVal(fields)
	}
	return cty.StringVal(fmt.Sprintf("%T(%[1]v)", v))
}

// Unordered is the cty mark of a tuple that stands for a set.
const Unordered = "unordered"
