package bridge

import (
	"fmt"
	"slices"
	"time"

	"github.com/planbridge/planbridge/bridge/internal/diff"
	"github.com/planbridge/planbridge/bridge/internal/replacement"
	"github.com/planbridge/planbridge/bridge/internal/shell"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// rename is an update that changes a part of an object's ID. Terraform deletes the object's dependents ahead of
// it. The engine deletes them afterwards, when the name that they are stored under may lead nowhere.
type rename struct {
	urn, oldName string
	// what names the property and its resource in messages.
	what string
}

// noteRenames is for the entries of an update.
func (c *resourceCall) noteRenames(prior prc.Object, entries []diff.Entry) {
	id := c.idOf(prior, "")
	for _, e := range entries {
		if old := e.OldText(); old != "" && replacement.HoldsWords(id, old) {
			c.server.run.renaming(rename{urn: c.urn, oldName: old, what: fmt.Sprintf("%s of %q", e.Path, c.name)})
		}
	}
}

// renameAbove finds a rename whose old name an object is still stored under: in its ID, or as an attribute.
// The engine does not tell a provider what refers to what.
func (c *resourceCall) renameAbove(object prc.Object) (rename, bool) {
	for _, r := range c.server.run.renamesSoFar() {
		isOldName := func(v tfvalue.Value) bool { return v.Kind() == tfschema.String && v.Text() == r.oldName }
		if r.urn != c.urn && (replacement.HoldsWords(c.idOf(object, ""), r.oldName) || slices.ContainsFunc(valueOf(object).Elems(), isOldName)) {
			return r, true
		}
	}
	return rename{}, false
}

// warnOfLateDelete is for an object that is to be replaced, while there is still time to delete it first.
func (c *resourceCall) warnOfLateDelete(old prc.Object) {
	if r, found := c.renameAbove(old); found {
		c.warn(fmt.Sprintf("is stored under the old %s, and Pulumi changes that before it deletes this resource's old object. "+
			"If the object moves along, the delete misses it. To delete it first, as Terraform does, run "+
			"`pulumi destroy --target %s` before this update", r.what, shell.Word(c.urn)))
	}
}

// destroy deletes an object. One that a rename has taken out of reach counts as deleted if a refresh would drop it
// too, since every later delete would fail as well.
func (c *resourceCall) destroy(old prc.Object, timeout time.Duration) error {
	err := c.resource.Delete(c.ctx, old, timeout)
	r, found := c.renameAbove(old)
	if !found || err == nil && c.server.run.wasChecked(c.urn) { // its Diff has warned
		return err
	}
	if err != nil {
		if read, readErr := c.resource.Read(c.ctx, old, 0); readErr != nil || read.Exists() {
			return err
		}
	}
	c.warn(fmt.Sprintf("the old object was stored under the old %s, which changed before the delete. Nothing is left there. "+
		"If the object has moved along, and the program no longer has it, delete it by hand", r.what))
	return nil
}

func (m *runMemory) renaming(r rename) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.renames = append(m.renames, r)
}

func (m *runMemory) renamesSoFar() []rename {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.renames
}
