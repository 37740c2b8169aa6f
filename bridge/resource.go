package bridge

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/convert"
	"github.com/planbridge/planbridge/internal/lifecycle"
	"github.com/planbridge/planbridge/internal/limit"
	"github.com/planbridge/planbridge/internal/sdkprivate"
	"github.com/planbridge/planbridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/state"
	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// resourceCall is a call about one managed resource.
type resourceCall struct {
	*call
	name     string
	shape    *shape.Shape
	resource *lifecycle.Resource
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

// load returns the object that outputs store, in today's schema and with its secrets marked.
func (c *resourceCall) load(id string, outputs *structpb.Struct) (lifecycle.Object, error) {
	if err := limit.Stored(outputs.GetFields()); err != nil {
		return lifecycle.Object{}, err
	}
	stored, err := state.Decode(c.shape, id, outputs)
	if err != nil {
		return lifecycle.Object{}, err
	}
	if sdkprivate.HasDamagedTimeouts(stored.Private) {
		return lifecycle.Object{}, errors.New("the stored timeouts are damaged; correct or remove them with `pulumi state edit`")
	}
	secrecy.Each(nil, stored.Value, c.hide)
	o, marked := c.shape.Override, stored.Value
	if slices.Contains(o.FormerTypes, stored.Type) {
		stored.Type = c.shape.Name
	} else if stored.Type != c.shape.Name {
		stored.Provider, c.moved = c.addressOf(stored.Type), true
	}
	if stored.Value, err = c.onState(stored.Value, stored.Version); err != nil {
		return lifecycle.Object{}, err
	}
	object, err := c.resource.Upgrade(c.ctx, stored)
	if err != nil {
		return lifecycle.Object{}, c.explainUpgrade(stored, err)
	}
	object.Value = secrecy.Copy(marked, object.Value)
	if o.OnState != nil {
		object.Value = secrecy.Copy(stored.Value, object.Value) // what the hook moved has its mark with it
	}
	if c.moved || o.OnState != nil || stored.Version != c.shape.Schema.Version {
		object.Value = secrecy.Follow(marked, object.Value) // an upgrader can put a value anywhere
	}
	if object.Tainted && o.RepairFailedCreate {
		object.Tainted, c.needsRepair = false, true
	}
	secrecy.EachWithKeys(c.root, object.Value, c.hide, c.server.secrets.AddSpellings)
	return object, nil
}

// explainUpgrade names the output at fault, which the provider's own message rarely does.
func (c *resourceCall) explainUpgrade(stored lifecycle.Stored, err error) error {
	if stored.Type != c.shape.Name || stored.Version != c.shape.Schema.Version {
		return err
	}
	_, fitErr := stored.Value.As(c.root.Schema)
	if misfit, ok := errors.AsType[*tfvalue.TypeError](fitErr); ok {
		path := convert.Locate(c.root, nil, stored.Value, misfit.Path)
		return state.Misfit(path, shape.Of(&tfschema.Node{Kind: misfit.Want}).Describe())
	}
	return err
}

// addressOf returns the source address of the provider that a type belongs to.
func (c *resourceCall) addressOf(typeName string) string {
	provider, _, _ := strings.Cut(typeName, "_")
	address := c.server.pkg.Address
	if address == "" || !strings.HasPrefix(c.shape.Name, provider+"_") {
		address = "hashicorp/" + provider
	}
	if strings.Count(address, "/") == 1 {
		return "registry.terraform.io/" + address
	}
	return address
}

// store returns the outputs that record an object.
func (c *resourceCall) store(object lifecycle.Object) *structpb.Struct {
	object.Value = c.conceal(object.Value)
	return state.Encode(c.shape, object)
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
