package bridge

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/diff"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/replacement"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// cascade is a replacement that deletes first, with the dependents that it has taken so far.
type cascade struct {
	// root is the replaced resource, and inputs are its new object's. Both are empty if another provider
	// instance serves it.
	root   string
	inputs *structpb.Struct
	old    shown

	mutex    sync.Mutex
	planned  bool
	evidence replacement.Evidence
}

// isBlind reports whether the replaced object's old values are out of sight.
func (k *cascade) isBlind() bool { return len(k.old.outputs.GetFields()) == 0 }

// rootName names the replaced resource in messages.
func (k *cascade) rootName() string {
	if k.isBlind() {
		return "another resource"
	}
	_, name := splitURN(k.root)
	return fmt.Sprintf("%q", name)
}

// planRoot adds the replaced resource to the evidence. Most replacements have no dependent to ask about,
// so this waits for the first.
func (k *cascade) planRoot(ctx context.Context, s *server) error {
	if k.planned || k.root == "" {
		return nil
	}
	_, err := handleResource(ctx, s, k.root, func(c *resourceCall) (*lifecycle.Plan, error) {
		plan, err := c.planApply(lifecycle.Object{}, k.inputs, nil, nil)
		if err == nil {
			k.evidence.Add(c.asReplaced(k.old, plan))
		}
		return plan, err
	})
	k.planned = err == nil
	return err
}

func (c *resourceCall) asReplaced(old shown, plan *lifecycle.Plan) replacement.Replaced {
	r := replacement.Replaced{
		Inputs: asSeenByProgram(old.inputs), Before: asSeenByProgram(old.outputs),
		After: asSeenByProgram(c.preview(plan.Planned.Value)), NewID: c.idOf(plan.Planned, ""),
	}
	if r.ID = old.id; r.ID == "" {
		r.ID = r.Before.Get("id").Text() // a Check shows no ID
	} else if r.ID == noID {
		r.ID = ""
	}
	return r
}

func asSeenByProgram(properties *structpb.Struct) tfvalue.Value {
	if len(properties.GetFields()) == 0 {
		return tfvalue.Null()
	}
	visible := map[string]tfvalue.Value{}
	for key, v := range properties.GetFields() {
		if !strings.HasPrefix(key, "__") {
			visible[key] = convert.Untyped(v)
		}
	}
	return tfvalue.Object(visible)
}

// referringInputs returns the inputs that the engine made unknown to ask about a dependent.
func referringInputs(req *pulumirpc.DiffRequest) []string {
	var names []string
	for name, v := range req.GetNews().GetFields() {
		if prop.IsUnknown(v) && req.GetOldInputs().GetFields()[name] != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// forecast is a dependent's inputs after a replacement, as replacement.Forecast has them.
type forecast struct {
	sure, feared prop.Fields
	// blind says that an input counts as changed only because nothing is known of it.
	blind bool
}

func (c *resourceCall) forecast(k *cascade, olds prop.Fields, referring []string) forecast {
	f := forecast{sure: editable(olds), feared: editable(olds)}
	for _, name := range referring {
		field := c.root.Field(name)
		if field == nil {
			field = convert.FormerField(c.root, name)
		}
		if field == nil {
			continue
		}
		old, _ := convert.StoredInputs(field, olds[name])
		judged := k.evidence.Judge(old)
		if k.isBlind() {
			if judged.Feared = tfvalue.Unknown(); !judged.Explained {
				judged.Sure, f.blind = tfvalue.Unknown(), true
				f.sure[name] = prop.Unknown()
			}
		}
		if !judged.Sure.Equal(old) {
			f.sure[name] = convert.AsInputs(field, judged.Sure)
		}
		if !judged.Feared.Equal(old) || judged.Feared.IsUnknown() {
			f.feared[name] = convert.AsInputs(field, judged.Feared)
		}
	}
	return f
}

// diffDependent answers whether a dependent must be deleted ahead of a replaced object. Terraform would
// delete it only for a value that changes. If it is kept here, its own Diff can still replace it later.
func (c *resourceCall) diffDependent(ctx context.Context, req *pulumirpc.DiffRequest, referring []string) (*pulumirpc.DiffResponse, error) {
	k := c.server.run.currentCascade()
	k.mutex.Lock()
	defer k.mutex.Unlock()
	// A resource that may only be new fails in its own Create, and is then no evidence.
	if err := k.planRoot(ctx, c.server); err != nil && !k.isBlind() {
		return nil, err
	}
	f := c.forecast(k, req.GetOldInputs().GetFields(), referring)
	unchanged := c.tryOut(req, req.GetOldInputs().GetFields())
	feared := c.tryOut(req, f.feared)
	sure := c.tryOut(req, f.sure)
	switch {
	case sure.replacesBeyond(unchanged):
		return c.takeAlong(k, req, f, sure, feared)
	case feared.err != nil || feared.replacesBeyond(unchanged):
		c.warn(fmt.Sprintf("kept while %s is deleted and made again, though %s may take a value that changes with it. "+
			"If so, this resource is replaced afterwards. If that delete fails because of this resource, first run "+
			"`pulumi destroy --target %s`; if it removes this object too, run `pulumi up --refresh` afterwards",
			k.rootName(), strings.Join(referring, " or "), shellWord(c.urn)))
	}
	if sure.err != nil || sure.plan.Action != lifecycle.Update {
		return diff.None(), nil
	}
	return diff.Response(sure.entries), nil // for the replaceOnChanges option
}

// takeAlong has the dependent deleted, and makes it evidence for its own dependents.
func (c *resourceCall) takeAlong(k *cascade, req *pulumirpc.DiffRequest, f forecast, sure, feared tryout) (*pulumirpc.DiffResponse, error) {
	for _, tried := range []tryout{sure, feared} {
		if tried.err == nil && tried.plan.Action == lifecycle.Replace {
			replaced := c.asReplaced(shown{req.GetId(), req.GetOldInputs(), req.GetOlds()}, tried.plan)
			for _, path := range generatedNames(c.root, req.GetOldInputs().GetFields()) {
				replaced.After = replaced.After.With(c.root.Attribute(path[0].Key).Name, tfvalue.Unknown())
			}
			k.evidence.Add(replaced)
		}
	}
	if f.blind && !sure.plan.Prior.Tainted {
		c.warn("will be deleted and made again, because an input that cannot change in place comes from a resource that is " +
			"replaced, and this provider cannot see whether the value changes: that resource is another provider's, or is " +
			"replaced by a taint or --replace. To keep this one, first run an update that only passes the value from a " +
			"variable or ignores its changes; or give that resource the option deleteBeforeReplace: false")
	}
	return c.answer(req, sure.plan, sure.entries, true)
}

// tryout is the plan of inputs that no program gave, so that its failure is no reason to stop.
type tryout struct {
	plan    *lifecycle.Plan
	entries []diff.Entry
	err     error
}

func (c *resourceCall) tryOut(req *pulumirpc.DiffRequest, inputs prop.Fields) tryout {
	plan, err := c.planDiff(&pulumirpc.DiffRequest{
		Id: req.GetId(), Olds: req.GetOlds(), OldInputs: req.GetOldInputs(), IgnoreChanges: req.GetIgnoreChanges(),
		News: &structpb.Struct{Fields: inputs},
	})
	if err != nil {
		return tryout{err: err}
	}
	return tryout{plan: plan, entries: diff.Of(c.root, plan, structpb.NewStructValue(req.GetOlds()), c.inputs)}
}

// replacesBeyond leaves out a replacement that the old inputs call for by themselves, as after a drift. The
// program may have been changed to avoid that one.
func (t tryout) replacesBeyond(unchanged tryout) bool {
	return t.err == nil && (t.plan.Prior.Tainted || slices.ContainsFunc(t.plan.ReplacedBy, func(cause tfvalue.Path) bool {
		return unchanged.err != nil || !slices.ContainsFunc(unchanged.plan.ReplacedBy, func(own tfvalue.Path) bool {
			return slices.Equal(own, cause)
		})
	}))
}
