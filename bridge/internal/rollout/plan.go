package rollout

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/stackexport"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// instance is one of the stack's providers on one lifecycle. It starts when a resource first needs it.
type instance struct {
	server Server
	// configure returns the reasons why the provider cannot run.
	configure func() []string
}

func newInstance(ctx context.Context, provider Provider, classic bool, settings *stackexport.Record) *instance {
	p := &instance{}
	p.configure = sync.OnceValue(func() []string {
		p.server = provider.Open(classic)
		checked, err := p.server.CheckConfig(ctx, &pulumirpc.CheckRequest{Urn: settings.URN, Olds: settings.Inputs, News: settings.Inputs})
		if reasons := refusals(checked, err); len(reasons) > 0 {
			return slices.Insert(reasons, 0, "the settings of its provider, "+settings.Name()+", are refused")
		}
		_, err = p.server.Configure(ctx, &pulumirpc.ConfigureRequest{Args: checked.GetInputs(), AcceptSecrets: true})
		return refusals(nil, err)
	})
	return p
}

func (p *instance) close() {
	if p.server != nil {
		p.server.Close()
	}
}

func refusals(checked *pulumirpc.CheckResponse, err error) []string {
	if err != nil {
		return []string{status.Convert(err).Message()}
	}
	var reasons []string
	for _, failure := range checked.GetFailures() {
		reasons = append(reasons, failure.GetReason())
	}
	return reasons
}

func (p *instance) plan(ctx context.Context, r *stackexport.Record) *Result {
	if reasons := p.configure(); len(reasons) > 0 {
		return &Result{Action: Error, Reasons: reasons}
	}
	program := withoutDefaults(structpb.NewStructValue(r.Inputs)).GetStructValue()
	checked, err := p.server.Check(ctx, &pulumirpc.CheckRequest{Urn: r.URN, Olds: r.Inputs, News: program})
	result := &Result{Action: Error, Reasons: refusals(checked, err)}
	if len(result.Reasons) == 0 {
		diff, err := p.server.Diff(ctx, &pulumirpc.DiffRequest{
			Urn: r.URN, Id: r.ID, Olds: r.Outputs, OldInputs: r.Inputs, News: checked.GetInputs(), IgnoreChanges: r.IgnoreChanges,
		})
		if result.Reasons = refusals(nil, err); err == nil {
			result = resultOf(r, diff)
		}
	}
	result.Reasons = append(result.Reasons, lostDefaults(r, checked.GetInputs(), result)...)
	return result
}

// withoutDefaults returns stored inputs as the program gave them, before a bridge filled any in.
func withoutDefaults(v *structpb.Value) *structpb.Value {
	if plain, secret := prop.Reveal(v); secret {
		return prop.Secret(withoutDefaults(plain))
	}
	if list := v.GetListValue(); list != nil {
		elems := make([]*structpb.Value, len(list.GetValues()))
		for i, elem := range list.GetValues() {
			elems[i] = withoutDefaults(elem)
		}
		return prop.Array(elems...)
	}
	if _, isObject := v.GetKind().(*structpb.Value_StructValue); !isObject {
		return v
	}
	fields, filled := prop.Fields{}, filledIn(v.GetStructValue())
	for key, field := range v.GetStructValue().GetFields() {
		if key != convert.DefaultsKey && !slices.Contains(filled, key) {
			fields[key] = withoutDefaults(field)
		}
	}
	return prop.Object(fields)
}

func filledIn(inputs *structpb.Struct) []string {
	var names []string
	for _, name := range prop.Plain(inputs.GetFields()[convert.DefaultsKey]).GetListValue().GetValues() {
		names = append(names, name.GetStringValue())
	}
	return names
}

// lostDefaults explains a result that comes from a property which only the old bridge filled in.
func lostDefaults(r *stackexport.Record, checked *structpb.Struct, result *Result) []string {
	var reasons []string
	for _, name := range filledIn(r.Inputs) {
		about := func(reason string) bool { return strings.HasPrefix(reason, name+": ") }
		if checked.GetFields()[name] == nil && (slices.Contains(result.Paths, name) || slices.ContainsFunc(result.Reasons, about)) {
			reasons = append(reasons, name+": the old provider filled this in and this one does not; "+
				"give the field an AutoName or Env override, or set it in the program")
		}
	}
	return reasons
}

// resultOf adds the engine's own rules to the provider's answer.
func resultOf(r *stackexport.Record, diff *pulumirpc.DiffResponse) *Result {
	result := &Result{Action: Same}
	raise := func(action Action, reason string) {
		result.Action = max(result.Action, action)
		result.Reasons = append(result.Reasons, reason)
	}
	if diff.GetChanges() == pulumirpc.DiffResponse_DIFF_SOME {
		result.Action = Update
	}
	for _, path := range slices.Sorted(maps.Keys(diff.GetDetailedDiff())) {
		result.Paths = append(result.Paths, path)
		if strings.HasSuffix(diff.GetDetailedDiff()[path].GetKind().String(), "_REPLACE") {
			result.Action, result.ReplacedBy = Replace, append(result.ReplacedBy, path)
		} else if slices.ContainsFunc(r.ReplaceOnChanges, func(pattern string) bool { return covers(pattern, path) }) {
			result.ReplacedBy = append(result.ReplacedBy, path)
			raise(Replace, path+": the replaceOnChanges option lists it")
		}
	}
	switch {
	case r.Taint || r.PendingReplacement:
		raise(Replace, "the stack has it marked for replacement")
	case len(diff.GetReplaces()) > 0 && result.Action != Replace:
		raise(Replace, "its create failed, or it is not ready")
	case len(r.InitErrors) > 0 && slices.Contains(r.ReplaceOnChanges, prop.Wildcard):
		raise(Replace, "its last create or update failed, and the replaceOnChanges option lists everything")
	case len(r.InitErrors) > 0:
		raise(Update, "its last create or update failed")
	case result.Action == Update && len(result.Paths) == 0:
		raise(Update, "only its stored outputs change, such as in which are secret")
	}
	return result
}

// covers reports whether a path of the replaceOnChanges option leads to a changed one.
func covers(pattern, changed string) bool {
	outer, err := prop.ParsePath(pattern)
	inner, _ := prop.ParsePath(changed)
	return err == nil && len(outer) <= len(inner) && slices.EqualFunc(outer, inner[:len(outer)], func(a, b tfvalue.Step) bool {
		return a == b || a.Key == prop.Wildcard
	})
}
