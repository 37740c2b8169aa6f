package bridge

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/replacement"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// cascade is a replacement that deletes first, with the dependents that it has taken so far.
type cascade struct {
	// root is the replaced resource, and inputs are its new object's. Both are empty if another provider
	// instance serves it.
	root   string
	inputs *structpb.Struct
	old    shown
	// lost says that the service has deleted the root by itself, along with an object that held it.
	lost bool
	// deleted says that the root's Delete or Create has come, so that this is no preview.
	deleted atomic.Bool

	mutex    sync.Mutex
	planned  bool
	evidence replacement.Evidence
	// guessed says that the evidence has a dependent that was taken blindly, and so may doom others wrongly.
	guessed bool
}

// isBlind reports whether the replaced object's old values are out of sight.
func (k *cascade) isBlind() bool { return len(k.old.outputs.GetFields()) == 0 }

// rootName names the replaced resource in messages.
func (k *cascade) rootName() string {
	if k.isBlind() {
		return "a resource that it refers to"
	}
	return strconv.Quote(prop.ParseURN(k.root).Name)
}

// planRoot adds the replaced resource to the evidence. Most replacements have no dependent to ask about,
// so this waits for the first.
func (k *cascade) planRoot(ctx context.Context, s *server) error {
	if k.planned || k.root == "" {
		return nil
	}
	_, err := handleResource(ctx, s, k.root, func(c *resourceCall) (change, error) {
		plan, err := c.planCreate(k.inputs)
		if err == nil {
			k.evidence.Add(c.asReplaced(k.old, plan))
		}
		return plan, err
	})
	k.planned = err == nil
	return err
}

func (c *resourceCall) asReplaced(old shown, plan change) replacement.Replaced {
	r := replacement.Replaced{
		Inputs: asSeenByProgram(old.inputs), Before: asSeenByProgram(old.outputs),
		After: asSeenByProgram(c.preview(plan)), NewID: c.idOf(plan.Planned, ""),
	}
	if r.ID = old.id; r.ID == "" {
		r.ID = c.idInOutputs(r.Before) // a Check shows no ID
	} else if r.ID == noID {
		r.ID = ""
	}
	return r
}

func (c *resourceCall) idInOutputs(outputs tfvalue.Value) string {
	attributes := make([]tfvalue.Value, len(c.root.Fields))
	for i, field := range c.root.Fields {
		attributes[i] = outputs.Get(field.Name)
	}
	return c.idOf(withValue(prc.Object{}, tfvalue.ObjectOf(c.root.Schema, attributes)), "")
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
