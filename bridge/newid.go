package bridge

import (
	"fmt"

	"github.com/planbridge/planbridge/prc"
)

// warnOfNewID speaks when an object no longer has the ID that the stack stores. Only Create and Read can
// give the engine an ID, so what an update or an upgrader does to it does not reach the program.
func (c *resourceCall) warnOfNewID(object prc.Object, storedID string) {
	if id := c.idOf(object, storedID); id != storedID && storedID != "" {
		c.warn(fmt.Sprintf("the object's ID changes from %q to %q, but Pulumi takes a new ID only from a refresh. Until then, "+
			"whatever refers to this resource's id gets the old one. Once this update is done, run `pulumi up --refresh`",
			c.redactor.Redact(storedID), c.redactor.Redact(id)))
	}
}
