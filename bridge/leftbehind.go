package bridge

import (
	"errors"
	"fmt"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/explain"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
	"github.com/planbridge/planbridge/prc"
)

// leftBehind makes an error carry an object's outputs. The engine stores the inputs by itself.
func (c *resourceCall) leftBehind(err error, id string, outputs *structpb.Struct) error {
	return partialError{err, &pulumirpc.ErrorResourceInitFailed{
		Id: id, Properties: outputs, RefreshBeforeUpdate: c.refreshesBeforeUpdate(),
	}}
}

// adding puts a sentence of the bridge's own after an error.
func (c *call) adding(err error, sentence string) error {
	return append(explain.Worded(c.problems(err)), convert.Problem{Reason: sentence})
}

// createFailed returns the error of a create that has made an object, with as much of that as fits.
func (c *resourceCall) createFailed(err error, made pending.Object, object prc.Object, whole *structpb.Struct) error {
	outputs := c.storeWithin(errorRoom().state-len(made.ID), object, whole, mayOmitAny)
	if outputs == nil {
		return c.withRecord(c.adding(err, "Pulumi cannot store the object that was made"), made.Record(true))
	}
	if outputs != whole {
		err = c.adding(err, "the object is too large to store whole along with an error, so its largest outputs are left out until a refresh")
	}
	c.server.failedCreates.Store(c.urn, failedCreate{made, c.problems(err)})
	if mayHaveLessRoom(c.request) && proto.Size(outputs)+len(err.Error())*3 > roomIn8KiB.state {
		_, _ = made.ToldRecord(true).Save() // the create has warned if this cannot work
	}
	return c.leftBehind(err, made.ID, outputs)
}

// updateFailed is createFailed for an update. Without outputs in the error, the stack keeps the earlier ones.
func (c *resourceCall) updateFailed(err error, req *pulumirpc.UpdateRequest, prior, object prc.Object, whole *structpb.Struct) error {
	if outputs := c.storeWithin(errorRoom().state-len(req.GetId()), object, whole, c.restorable(prior, req.GetOldInputs())); outputs != nil {
		return c.leftBehind(err, req.GetId(), outputs)
	}
	err = c.adding(err, "the object is too large to store along with an error, so the stack keeps its earlier state; run `pulumi refresh`")
	if changed := c.recorded(object, noID); changed.ID != c.idOf(prior, noID) {
		return c.withRecord(err, changed.Record(false))
	}
	return err
}

// withRecord writes a record of an object that the stack will not find, and says so in the error.
func (c *call) withRecord(err error, record pending.Record) error {
	record, saveErr := record.Save()
	if saveErr != nil {
		return c.adding(err, fmt.Sprintf("no record of it could be written (%v); import or delete the object %q", saveErr, record.ID))
	}
	return c.adding(err, "its ID is in "+record.File+", and the next create of this resource will say how to adopt it")
}

// failedCreate is a create of this run that made an object, and then failed.
type failedCreate struct {
	made     pending.Object
	problems explain.Worded
}

// retryOf returns the create that an Update is to finish. That is how the engine retries one for an onError hook.
func (c *resourceCall) retryOf(req *pulumirpc.UpdateRequest) (failedCreate, bool) {
	entry, _ := c.server.failedCreates.Load(c.urn)
	first, failed := entry.(failedCreate)
	return first, failed && first.made.ID == req.GetId() && !req.GetPreview()
}

// retry is the Update that follows a failed create. Each of its errors must carry the object, or the
// engine forgets it.
func (c *resourceCall) retry(req *pulumirpc.UpdateRequest, first failedCreate) (*pulumirpc.UpdateResponse, error) {
	err := errors.New("a retry cannot finish a create that has failed; the next `pulumi up` replaces the object")
	if c.shape.Override.RepairFailedCreate {
		var resp *pulumirpc.UpdateResponse
		if resp, err = c.update(req); err == nil {
			c.server.failedCreates.Delete(c.urn)
			first.made.Settle()
			return resp, nil
		}
	}
	// When a hook has used up its retries, the engine shows no error, and forgets the object.
	c.warn("the create that is being retried failed with: " + first.problems.Error())
	_, _ = first.made.ToldRecord(true).Save() // the create has warned if this cannot work
	outputs := req.GetOlds()
	if partial, ok := errors.AsType[partialError](err); ok {
		outputs = partial.left.GetProperties()
	}
	return nil, c.leftBehind(slices.Concat(first.problems, c.problems(err)), first.made.ID, outputs)
}
