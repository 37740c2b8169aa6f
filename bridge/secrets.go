package bridge

import (
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// settings are the provider's own configuration, once it has one.
type settings struct {
	root   *shape.Node
	config tfvalue.Value
}

// sources adds to an answer's own sources of secrets what holds for the whole call.
func (c *call) sources(from secrecy.Sources) secrecy.Sources {
	from.Root = c.root
	if s := c.server.settings.Load(); s != nil {
		from.SettingsRoot, from.Settings = s.root, s.config
	}
	return from
}

// conceal is for everything that the provider answers. It marks the secrets, and keeps them out of messages.
func (c *call) conceal(from secrecy.Sources, answer tfvalue.Value) tfvalue.Value {
	answer = secrecy.Mark(c.sources(from), answer)
	if from.Kind == shape.Function {
		c.redactor.Learn(nil, answer) // the root describes its arguments
	} else {
		c.redactor.Learn(c.root, answer)
	}
	return answer
}

// concealed is conceal for an object.
func (c *call) concealed(from secrecy.Sources, object prc.Object) prc.Object {
	return withValue(object, c.conceal(from, valueOf(object)))
}
