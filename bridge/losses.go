package bridge

import (
	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// warnOfLosses names what programs will not see of the provider's answer, whose secrets must be marked.
func (c *call) warnOfLosses(root *shape.Node, answer tfvalue.Value) {
	for _, loss := range convert.Losses(root, answer) {
		message := c.redactor.RedactOwn(loss.Error())
		if c.urn == "" { // the engine shows a function's message under no name
			message = c.subject + ": " + message
		}
		c.warn(message)
	}
}
