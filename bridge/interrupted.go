package bridge

import (
	"fmt"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/shell"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// recorded describes an object as the records of interrupted creates do.
func (c *resourceCall) recorded(object prc.Object, storedID string) pending.Object {
	o := pending.Object{URN: c.urn, ID: c.idOf(object, storedID), Provider: c.server.engine.providerID()}
	if o.ID == noID && object.Exists() {
		o.Value = valueOf(object).MapElems(func(i int, v tfvalue.Value) tfvalue.Value {
			return v.WithSecret(v.IsSecret() || c.root.Fields[i].HasSecret)
		})
	}
	return o
}

// warnIfUnrecordable speaks ahead of a change, since a record is written when nobody listens any more.
func (c *resourceCall) warnIfUnrecordable() {
	if err := c.server.recordsWritable(); err != nil {
		c.spoke.Store(true)
		c.server.log.SayFirst(pulumirpc.LogSeverity_WARNING, c.urn, fmt.Sprintf("records of interrupted creates cannot be "+
			"written (%v). If Pulumi is killed during a create, nothing will point to the new object, and the next run will "+
			"make a second one. Set PULUMI_HOME to a folder that can be written", err))
	}
}

// settleRecord discards the record of an object that the stack holds.
func (c *resourceCall) settleRecord(held prc.Object, storedID string) {
	object := c.recorded(held, storedID)
	for _, other := range object.Settle() {
		if other.ID == object.ID {
			c.warn("a record of an interrupted create may name this object, or one like it, as in another backend's stack. " +
				"It will stop a replacement. If it is this object's, discard it:\n    rm " + shell.Word(other.File))
		}
	}
}

// checkRecord is Diff's look at the record of an interrupted create. A replacement that deletes first
// is refused now, rather than after the delete.
func (c *resourceCall) checkRecord(held prc.Object, storedID string, deletesFirst bool) error {
	if !deletesFirst {
		c.settleRecord(held, storedID)
		return nil
	}
	// A record of this very object stays: the engine also asks about an object that it has deleted.
	object := c.recorded(held, storedID)
	c.server.toDeleteFirst.Store(c.urn, object)
	return c.refuseSecondCreate(object)
}

// checkRecordForCreate is Create's look at the record. A preview has no Delete, which would have
// discarded that of the object being replaced.
func (c *resourceCall) checkRecordForCreate(preview bool) error {
	if held, replaces := c.server.toDeleteFirst.LoadAndDelete(c.urn); replaces && preview {
		return c.refuseSecondCreate(held.(pending.Object))
	}
	return c.refuseSecondCreate(pending.Object{})
}

// refuseSecondCreate fails if an earlier run made an object, other than the one held, that it could not
// report. It adopts nothing, since stacks in different backends can have the same URNs.
func (c *resourceCall) refuseSecondCreate(held pending.Object) error {
	records, err := pending.Find(c.urn)
	i := slices.IndexFunc(records, func(record pending.Record) bool { return !record.Names(held) })
	if i < 0 {
		return err
	}
	record := records[i]
	discard := "rm " + shell.Word(record.File)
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
		adopt += "Its create failed, so then have it replaced. Give the resource the option deleteBeforeReplace: true, " +
			"without which a taint makes the new object first, and run:\n    pulumi state taint " + shell.Word(c.urn) + "\n"
	}
	return fmt.Errorf(`an earlier run made %s for this resource but may not have stored it, and another create could duplicate it.
Refresh first. If the stack holds the object, nothing more is needed:
    pulumi refresh --clear-pending-creates
%sIf the object is gone, discard the record. If it belongs to another backend's stack, recover that stack first.
    %s
If that goes for all that the earlier run made, discard the records of the whole stack:
    rm %s*`, object, adopt, discard, shell.Word(pending.StackPrefix(c.urn)))
}

func (c *resourceCall) howToAdopt(id string) string {
	operands := shell.Word(c.token) + " " + shell.Word(c.name) + " " + shell.Word(id)
	if strings.Contains(operands, " -") {
		operands = "-- " + operands
	}
	return `To adopt the object, give the resource the import option with that ID or, if the stack does not list the resource, run:
    pulumi import --protect=false ` + operands + `
If the stack lists that very ID with pendingReplacement, remove that with "pulumi state edit" instead, and refresh.
`
}
