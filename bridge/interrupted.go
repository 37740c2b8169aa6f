package bridge

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/pending"
	"github.com/planbridge/planbridge/internal/secrecy"
)

// create applies a plan, and leaves a record of the new object if the engine dies.
func (c *resourceCall) create(request context.Context, plan *lifecycle.Plan, timeout time.Duration) (id string, _ lifecycle.Object, err error) {
	end := pending.Watch(request, c.urn)
	defer func() { end(id, err != nil) }()
	object, err := c.resource.Apply(c.ctx, plan, timeout)
	if object.Exists() {
		id = c.idOf(object, noID)
	}
	return id, object, err
}

// checkRecord is Diff's look at the record of an interrupted create. A replacement that deletes first
// is refused now, rather than after the delete.
func (c *resourceCall) checkRecord(id string, deletesFirst bool) error {
	if deletesFirst {
		// A record with this very ID stays: the engine also asks about an object that it has deleted.
		c.server.toDeleteFirst.Store(c.urn, id)
		return c.refuseSecondCreate(id)
	}
	pending.Settle(c.urn, id)
	return nil
}

// checkRecordForCreate is Create's look at the record. A preview has no Delete, which would have
// discarded that of the object being replaced.
func (c *resourceCall) checkRecordForCreate(preview bool) error {
	if id, replaces := c.server.toDeleteFirst.LoadAndDelete(c.urn); replaces && preview {
		return c.refuseSecondCreate(id.(string))
	}
	return c.refuseSecondCreate("")
}

// refuseSecondCreate fails if an earlier run made an object, other than the one held, that it could not
// report. It adopts nothing, since stacks in different backends can have the same URNs.
func (c *resourceCall) refuseSecondCreate(held string) error {
	record, err := pending.Find(c.urn)
	if record == nil || held != "" && record.ID == held {
		return err
	}
	discard := "rm " + shellWord(pending.Path(c.urn))
	if record.ID == "" {
		return fmt.Errorf("an earlier run was killed while process %d was creating this resource. Wait for that process "+
			"to end, and try again. If it has ended, look for an object that it made, then discard the record:\n    %s",
			record.PID, discard)
	}
	object, adopt := "an object with no ID", "Otherwise find the object, import or delete it, and discard the record.\n"
	if record.ID != noID {
		object, adopt = fmt.Sprintf("the object %q", record.ID), c.howToAdopt(record.ID)
	}
	if record.Failed {
		adopt += "Its create failed, so then have it replaced:\n    pulumi state taint " + shellWord(c.urn) + "\n"
	}
	return fmt.Errorf(`an earlier run was killed after it made %s for this resource, and another create could duplicate it.
Refresh first. If the stack holds the object, nothing more is needed:
    pulumi refresh --clear-pending-creates
%sIf the object is gone, or belongs to another backend's stack, discard the record:
    %s
If that goes for all that the killed run made, discard the records of the whole stack:
    rm %s*`, object, adopt, discard, shellWord(pending.StackPrefix(c.urn)))
}

func (c *resourceCall) howToAdopt(id string) string {
	token, _ := splitURN(c.urn)
	operands := shellWord(token) + " " + shellWord(c.name) + " " + shellWord(id)
	if strings.Contains(operands, " -") {
		operands = "-- " + operands
	}
	return `To adopt the object, give the resource the import option with that ID or, if the stack does not list the resource, run:
    pulumi import --protect=false ` + operands + `
If the stack lists that very ID with pendingReplacement, remove that with "pulumi state edit" instead, and refresh.
`
}

// readForRepair finds out how far a failed create got. What it left in state is mostly its plan.
func (c *resourceCall) readForRepair(stored lifecycle.Object) (lifecycle.Object, error) {
	object, err := c.resource.Read(c.ctx, stored, 0)
	if err == nil && !object.Exists() {
		err = errors.New("the object whose create failed is gone; run `pulumi refresh`")
	}
	object.Value = secrecy.Copy(stored.Value, object.Value)
	return object, err
}
