package bridge

import (
	"context"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/kept"
	"github.com/planbridge/planbridge/internal/pulumi/handover"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/statefile"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

type returnedObject = handover.Message[handover.Object]

// toTerraform returns a resource as Terraform's state holds it. State of an older schema stays as it is, for
// Terraform to upgrade.
func (s *server) toTerraform(ctx context.Context, in movedResource) (returnedObject, error) {
	return handleResource(ctx, s, in.Body.Token, func(c *resourceCall) (out returnedObject, _ error) {
		c.subject = in.Body.Token
		stored, err := c.decode(in.Body.ID, in.Outputs)
		if err != nil {
			return out, err
		}
		c.redactor.Learn(nil, valueOf(stored.Object))
		inputs := kept.Restored(in.Inputs)
		object, root := stored.Object, c.root.Schema
		if stored.Type != c.shape.Name || stored.Version != c.shape.Schema.Version {
			root = nil
		} else {
			value, err := valueOf(object).As(root)
			if err != nil {
				return out, c.explainUpgrade(stored.Stored, err)
			}
			if object, err = c.withID(withValue(object, value), in.Body.ID); err != nil {
				return out, err
			}
			if isPartial(in.Outputs) {
				object = c.withOmitted(object, inputs)
			}
		}
		instance := statefile.Instance{
			SchemaVersion: stored.Version, Attributes: valueOf(object).JSON(), Private: object.Private,
			Sensitive: c.sensitivePaths(root, valueOf(object), inputs),
		}
		if object.Tainted {
			instance.Status = statefile.Tainted
		}
		if !object.Identity.IsNull() {
			instance.Identity, instance.IdentityVersion = tfvalue.Value(object.Identity).JSON(), stored.IdentityVersion
		}
		out.Body = handover.Object{Type: stored.Type, Instance: instance, Provider: c.addressOf(stored.Type)}
		return out, nil
	})
}

// sensitivePaths takes a nil root for state of another schema.
func (c *resourceCall) sensitivePaths(root *tfschema.Node, value tfvalue.Value, inputs *structpb.Struct) []statefile.Path {
	found, paths := statefile.ByAttribute(statefile.SensitivePaths(root, value, markedByProgram(c.root, c.storedConfig(inputs)))), []statefile.Path{}
	for _, name := range value.Keys() {
		if field := c.root.Attribute(name); field != nil {
			if held, is := kept.Secrecy(inputs, field.Name); is {
				found[name] = held
			}
		}
		paths = append(paths, found[name]...)
	}
	return paths
}

// markedByProgram drops the marks that Check gave to fields which only the bridge holds for secret. Terraform would
// plan an update to take them off.
func markedByProgram(node *shape.Node, config tfvalue.Value) tfvalue.Value {
	switch {
	case node.Secret && !node.Schema.Sensitive:
		return tfvalue.Null()
	case !node.HasSecret || config.Kind() == tfschema.Dynamic:
		return config
	}
	return config.MapElems(func(i int, v tfvalue.Value) tfvalue.Value { return markedByProgram(node.Child(i), v) })
}
