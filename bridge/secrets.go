package bridge

import (
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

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

// warnOfImportedSecrets is for the Diff that follows an import. The engine gives an import only the ID, and shows
// and stores the result before it tells what the program has made secret.
func (c *resourceCall) warnOfImportedSecrets(req *pulumirpc.DiffRequest, planned change) {
	if _, imported := c.server.imported.LoadAndDelete(c.urn); !imported {
		return
	}
	names := secrecy.NeedRewriting(c.sources(secrecy.Sources{Config: planned.in.config}), valueOf(planned.Prior),
		nil, nil, structpb.NewStructValue(req.GetOlds()))
	if len(names) > 0 {
		c.warn("the import shows " + strings.Join(names, ", ") + " in the clear, as Pulumi reads the object before it looks at " +
			"the program's secrets. The update that follows hides it, but the import's diff and event log do not, and an " +
			"interrupted run can leave it in the state: keep those private, or rotate the secret")
	}
}

// concealed is conceal for an object.
func (c *call) concealed(from secrecy.Sources, object prc.Object) prc.Object {
	return withValue(object, c.conceal(from, valueOf(object)))
}
