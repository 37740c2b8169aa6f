package bridge

import (
	"context"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// resourceCall is a call about one managed resource.
type resourceCall struct {
	*call
	// token and name are the resource's type and name in Pulumi.
	token, name string
	shape       *shape.Shape
	resource    *prc.Resource
}

func handleResource[Response any](
	ctx context.Context, s *server, urn string, body func(*resourceCall) (Response, error),
) (Response, error) {
	parts := prop.ParseURN(urn)
	return handle(ctx, s, urn, fmt.Sprintf("%s %q", parts.Token, parts.Name), func(c *call) (none Response, _ error) {
		resolved, err := c.shapes.Lookup(parts.Token)
		if err != nil {
			return none, err
		}
		if resolved.Kind != shape.Resource {
			return none, fmt.Errorf("this is a %s, not a resource", resolved.Kind)
		}
		resource, err := c.session.Resource(resolved.Name)
		if err != nil {
			return none, err
		}
		c.describeBy(resolved.Root)
		return body(&resourceCall{call: c, token: parts.Token, name: parts.Name, shape: resolved, resource: resource})
	})
}

// valueOf returns an object's state with its secret marks and dynamic types, which a normalize.Value hides.
func valueOf(object prc.Object) tfvalue.Value { return tfvalue.Value(object.Value) }

func withValue(object prc.Object, v tfvalue.Value) prc.Object {
	object.Value = normalize.Value(v)
	return object
}

// store returns the outputs that record an object, whose secrets must be marked. They travel beside the inputs.
func (c *resourceCall) store(object prc.Object, in inputs) *structpb.Struct {
	outputs, warnings := state.EncodeToFit(c.shape, object, in.properties, state.MessageBytes)
	for _, warning := range warnings {
		c.warn(warning.Error())
	}
	state.Seal(outputs, c.token)
	return outputs
}

// noID is the Pulumi ID of an object that has none, as the engine discards a result without one. The
// wording is pulumi-terraform-bridge's, so that IDs stay when a stack moves over.
const noID = "missing ID"

// idOf returns an object's Pulumi ID, or fallback.
func (c *resourceCall) idOf(object prc.Object, fallback string) string {
	attributes := c.shape.Override.IDFrom
	if len(attributes) == 0 {
		attributes = []string{"id"}
	}
	parts := make([]string, len(attributes))
	for i, name := range attributes {
		text, _ := valueOf(object).Get(name).AsPrimitive(tfschema.String)
		if field := c.root.Attribute(name); field == nil || field.Secret || text.Kind() != tfschema.String || text.Text() == "" {
			return fallback
		}
		parts[i] = text.Text()
	}
	return strings.ToValidUTF8(strings.Join(parts, "/"), "\uFFFD")
}

func (c *resourceCall) refreshesBeforeUpdate() bool {
	return shape.Chosen(c.shape.Override.RefreshBeforeUpdate, c.server.pkg.RefreshBeforeUpdate)
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }
