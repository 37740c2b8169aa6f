package bridge

import (
	"errors"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/replacement"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// successor is the object that a resource ends a run with. A Delete that follows is for an older one, which
// a replacement that creates first has left behind, in this run or in one that failed.
type successor struct {
	typeName string
	name     replacement.Name
	settings replacement.Settings
	// outputs may be nil if the name has an ID, so that a run does not hold every unchanged object.
	outputs *structpb.Struct
}

func (c *resourceCall) asSuccessor(object prc.Object, outputs *structpb.Struct) *successor {
	return &successor{
		typeName: c.shape.Name, outputs: outputs, settings: replacement.SettingsOf(c.root.Schema, valueOf(object)),
		name: replacement.Name{ID: c.idOf(object, ""), Identity: tfvalue.Value(object.Identity)},
	}
}

// noteApplied is for the object that a Create or an Update has left.
func (c *resourceCall) noteApplied(object prc.Object, outputs *structpb.Struct) {
	c.server.run.applied(c.urn, c.asSuccessor(object, outputs))
}

// unchanged describes an object that a Diff leaves in place.
func (c *resourceCall) unchanged(object prc.Object, outputs *structpb.Struct) *successor {
	held := c.asSuccessor(object, outputs)
	if held.name.ID != "" {
		held.outputs = nil
	}
	return held
}

// deleteSparingSuccessor deletes an object, unless that would delete the one that has replaced it.
func (c *resourceCall) deleteSparingSuccessor(req *pulumirpc.DeleteRequest, old prc.Object) error {
	known := c.server.run.deleting(c.urn, req.GetProperties())
	if known.gone {
		return nil
	}
	next, succeeds := known.current, known.current != nil
	if !known.checked {
		next, succeeds = c.successorElsewhere(old, req.GetProperties())
	}
	// An engine never deletes what it has just made, but other callers may. All but old engines give a status address.
	fromEngine := req.GetResourceStatusAddress() != "" || c.server.engine.isAncient()
	if next == nil || !fromEngine && (next.outputs == nil || proto.Equal(next.outputs, req.GetProperties())) {
		c.server.run.deleted(c.urn)
		return c.destroy(old, seconds(req.GetTimeout()))
	}
	var current loaded
	if next.outputs != nil {
		var err error
		if current, err = c.load(next.name.ID, next.outputs); err != nil {
			return err
		}
	}
	if succeeds && !c.standsApart(old, current.Object, next) {
		return nil
	}
	if err := c.destroy(old, seconds(req.GetTimeout())); err != nil || !current.Exists() {
		return err
	}
	if read, err := c.resource.Read(c.ctx, current.Object, 0); err == nil && !read.Exists() {
		return errors.New("deleting the old object removed the new one too; run `pulumi up --refresh` to make it again. " +
			"To avoid this, give a replaced resource the option deleteBeforeReplace: true, and a renamed one an alias")
	}
	return nil
}

// successorElsewhere finds an object of another resource that a Delete may hit, and says whether that has taken
// the old object's place. A name alone does not show that: two grants or two regions may share an ID.
func (c *resourceCall) successorElsewhere(old prc.Object, outputs *structpb.Struct) (next *successor, succeeds bool) {
	stored := c.asSuccessor(old, outputs)
	follower, namesakes := c.server.run.underOtherURNs(stored)
	if follower != nil || len(namesakes) == 0 {
		return follower, follower != nil
	}
	having := func(settings replacement.Settings) int {
		return slices.IndexFunc(namesakes, func(s *successor) bool { return s.settings == settings })
	}
	i := having(stored.settings)
	if i < 0 {
		if read, err := c.resource.Read(c.ctx, old, 0); err == nil && read.Exists() {
			i = having(c.asSuccessor(read, nil).settings)
		}
	}
	return namesakes[max(i, 0)], i >= 0
}

// standsApart reports whether an old object is still there beside the current one, which may be zero.
func (c *resourceCall) standsApart(old, current prc.Object, next *successor) bool {
	stored := c.asSuccessor(old, nil)
	same, settled := replacement.SameName(stored.name, next.name)
	if !settled {
		// A read that fails is no reason to keep two objects that have different names.
		read, err := c.resource.Read(c.ctx, old, 0)
		if err == nil && !read.Exists() {
			return false
		}
		if current.Exists() {
			same = valueOf(old).Equal(valueOf(current)) ||
				err == nil && replacement.Overwritten(c.root.Schema, valueOf(old), valueOf(read), valueOf(current))
		} else {
			same = err == nil && stored.settings != next.settings && c.asSuccessor(read, nil).settings == next.settings
		}
	}
	if same {
		c.warn("the old object was not deleted, because the provider knows it by the same name as the new one, and would " +
			"have deleted that. If they are two objects, delete the old one by hand. To replace this resource with a new " +
			"object, give it the option deleteBeforeReplace: true")
	}
	return !same
}
