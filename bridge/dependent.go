package bridge

import (
	"context"
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/diff"
	"github.com/planbridge/planbridge/bridge/internal/shell"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// referringInputs returns the inputs that the engine has made unknown, if it asks about a dependent.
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

// diffDependent answers whether a dependent must be deleted ahead of a replaced object. Terraform would
// delete it only for a value that changes. If it is kept here, its own Diff can still replace it later.
func (c *resourceCall) diffDependent(ctx context.Context, req *pulumirpc.DiffRequest, referring []string) (*pulumirpc.DiffResponse, error) {
	k := c.server.run.currentCascade()
	k.mutex.Lock()
	defer k.mutex.Unlock()
	// A root that may only be a new resource fails in its own Create, and is no evidence.
	if err := k.planRoot(ctx, c.server); err != nil && !k.isBlind() {
		return nil, err
	}
	prior, err := c.load(req.GetId(), req.GetOlds(), req.GetOldInputs())
	if err != nil {
		return nil, err
	}
	if k.lost && c.readsAsGone(prior.Object) {
		c.say(pulumirpc.LogSeverity_INFO, "will be replaced: "+wentWith+k.rootName())
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_SOME, Replaces: []string{"id"}, DeleteBeforeReplace: true}, nil
	}
	try := func(fields prop.Fields) tryout {
		planned, err := c.plan(convert.StoredInputs, &pulumirpc.DiffRequest{
			OldInputs: req.GetOldInputs(), News: &structpb.Struct{Fields: fields}, IgnoreChanges: req.GetIgnoreChanges(),
		}, prior.Object)
		return tryout{planned, err}
	}
	f := c.forecast(k, req.GetOldInputs().GetFields(), referring)
	unchanged, feared, least := try(req.GetOldInputs().GetFields()), try(f.feared), try(f.least)
	if doomed := f.replacedEitherWay(try, least, unchanged); doomed != nil {
		c.addToEvidence(k, req, append(doomed, feared))
		if k.guessed = k.guessed || f.blind; k.guessed && !doomed[0].plan.Prior.Tainted {
			c.warn(blindlyReplaced)
		}
		return c.answer(req, prior, doomed[0].plan, true)
	}
	if feared.err != nil || unchanged.err != nil || feared.replacesBeyond(unchanged) {
		c.server.run.doubt(objectKey{c.shape.Name, req.GetId()}, k)
		c.warn(fmt.Sprintf(keptInDoubt, k.rootName(), strings.Join(referring, " or "), shell.Word(c.urn)))
	}
	if least.err != nil || least.plan.Action != prc.Update {
		return diff.None(), nil
	}
	return diff.Response(c.changes(least.plan, req.GetOlds()).Entries), nil // for the replaceOnChanges option
}

const (
	keptInDoubt = "is not deleted ahead of %s, which is replaced, because it is not clear whether %s takes a value that " +
		"changes. If it does, this resource is replaced afterwards. If the other cannot be deleted while this one exists, " +
		"first run `pulumi destroy --target %s`"
	blindlyReplaced = "goes with a resource that is replaced, because it takes an input from that resource which cannot " +
		"change in place, and this provider cannot see whether the value changes: that resource is another provider's, has " +
		"its provider changed in this update, or is replaced by a taint or --replace. To keep this one, first run an update that only passes the value from a variable, " +
		"or ignores its changes; or give that resource the option deleteBeforeReplace: false"
)

// forecast has a dependent's inputs after a replacement, each as replacement.Forecast has it.
type forecast struct {
	// least has the inputs with one reading changed, and readings has those of the others.
	least, feared prop.Fields
	readings      []readings
	// blind says that an input counts as changed only because nothing is known of it.
	blind bool
}

type readings struct {
	input  string
	values []*structpb.Value
}

func (c *resourceCall) forecast(k *cascade, olds prop.Fields, referring []string) forecast {
	f := forecast{least: editable(olds), feared: editable(olds)}
	for _, name := range referring {
		field := c.root.Field(name)
		if field == nil {
			if field = convert.FormerField(c.root, name); field == nil {
				continue
			}
		}
		old, _ := convert.StoredInputs(field, olds[name]) // an asset is unknown here, and so not explained
		spell := func(v tfvalue.Value) *structpb.Value {
			if v.Equal(old) {
				return olds[name]
			}
			return convert.AsInputs(field, v)
		}
		judged := k.evidence.Judge(old)
		if f.feared[name] = spell(judged.Feared); k.isBlind() || !judged.Explained {
			f.feared[name] = prop.Unknown()
		}
		switch {
		case k.isBlind() && !judged.Explained:
			f.least[name], f.blind = prop.Unknown(), true
		case len(judged.Readings) == 1:
			f.least[name] = spell(judged.Readings[0])
		default:
			r := readings{input: name}
			for _, reading := range judged.Readings {
				r.values = append(r.values, spell(reading))
			}
			f.readings = append(f.readings, r)
		}
	}
	return f
}

// replacedEitherWay returns the plans that show a dependent to be replaced however its inputs are read,
// or nil.
func (f forecast) replacedEitherWay(try func(prop.Fields) tryout, least, unchanged tryout) []tryout {
	if least.replacesBeyond(unchanged) {
		return []tryout{least}
	}
	for _, r := range f.readings {
		var doomed []tryout
		for _, value := range r.values {
			fields := editable(f.least)
			fields[r.input] = value
			tried := try(fields)
			if !tried.replacesBeyond(unchanged) {
				break
			}
			doomed = append(doomed, tried)
		}
		if len(doomed) == len(r.values) {
			return doomed
		}
	}
	return nil
}

// addToEvidence prepares for the questions about a dependent's own dependents. A value on which the plans
// disagree counts as both kept and changed.
func (c *resourceCall) addToEvidence(k *cascade, req *pulumirpc.DiffRequest, plans []tryout) {
	for _, tried := range plans {
		if tried.err != nil || tried.plan.Action != prc.Replace {
			continue
		}
		replaced := c.asReplaced(shown{req.GetId(), req.GetOldInputs(), req.GetOlds()}, tried.plan)
		for _, path := range generatedNames(c.root, req.GetOldInputs().GetFields()) {
			replaced.After = replaced.After.With(c.root.Attribute(path[0].Key).Name, tfvalue.Unknown())
		}
		k.evidence.Add(replaced)
	}
}

// tryout is the plan of inputs that no program gave, so that its failure is no reason to stop.
type tryout struct {
	plan change
	err  error
}

// replacesBeyond leaves out a replacement that the old inputs call for by themselves, as after a drift. The
// program may have been changed to avoid that one.
func (t tryout) replacesBeyond(unchanged tryout) bool {
	if t.err != nil || unchanged.err != nil {
		return false
	}
	return t.plan.Prior.Tainted || slices.ContainsFunc(t.plan.ReplacedBy, func(cause tfvalue.Path) bool {
		return !slices.ContainsFunc(unchanged.plan.ReplacedBy, func(own tfvalue.Path) bool { return slices.Equal(own, cause) })
	})
}
