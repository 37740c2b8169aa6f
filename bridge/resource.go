package bridge

import (
	"context"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/state"
	"github.com/planbridge/planbridge/internal/tfschema"
)

// resourceCall is a call about one managed resource.
type resourceCall struct {
	*call
	name     string
	shape    *shape.Shape
	resource *lifecycle.Resource
	// loaded are the outputs that load read.
	loaded *structpb.Struct
	// moved says that load found the outputs of another type.
	moved bool

	unchangedFiles []unchangedFile
	// needsRepair says that the loaded object's create failed, and that it is updated in place.
	needsRepair bool
}

func handleResource[Response any](
	ctx context.Context, s *server, urn string, body func(*resourceCall) (Response, error),
) (Response, error) {
	token, name := splitURN(urn)
	return handle(ctx, s, urn, fmt.Sprintf("%s %q", token, name), func(c *call) (none Response, _ error) {
		resolved, err := c.shapes.Lookup(token)
		if err != nil {
			return none, err
		}
		if resolved.Kind != shape.Resource {
			return none, fmt.Errorf("this is a %s, not a resource", resolved.Kind)
		}
		c.describeBy(resolved.Root)
		return body(&resourceCall{call: c, name: name, shape: resolved, resource: c.session.Resource(resolved.Name, resolved.Schema)})
	})
}

// splitURN reads urn:pulumi:STACK::PROJECT::PARENT$TYPE::NAME, where only the name can hold "::".
func splitURN(urn string) (token, name string) {
	parts := strings.SplitN(urn, "::", 4)
	if len(parts) < 4 {
		return urn, ""
	}
	return parts[2][strings.LastIndex(parts[2], "$")+1:], parts[3]
}

// store returns the outputs that record an object.
func (c *resourceCall) store(object lifecycle.Object) *structpb.Struct {
	object.Value = c.conceal(object.Value)
	outputs, warnings := state.EncodeToFit(c.shape, object, c.inputs, state.MessageBytes)
	for _, warning := range warnings {
		c.warn(warning.Error())
	}
	token, _ := splitURN(c.urn)
	state.Seal(outputs, token)
	// The engine would show the seal alone as a change, when it refreshes a resource that is read with `get`.
	if state.SameButForSeal(c.loaded, outputs) {
		return c.loaded
	}
	return outputs
}

// noID is the Pulumi ID of an object that has none, as the engine discards a result without one. The
// wording is pulumi-terraform-bridge's, so that IDs stay when a stack moves over.
const noID = "missing ID"

// idOf returns an object's Pulumi ID, or fallback.
func (c *resourceCall) idOf(object lifecycle.Object, fallback string) string {
	attributes := c.shape.Override.IDFrom
	if len(attributes) == 0 {
		attributes = []string{"id"}
	}
	parts := make([]string, len(attributes))
	for i, name := range attributes {
		text, _ := object.Value.Get(name).AsPrimitive(tfschema.String)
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
