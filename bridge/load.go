package bridge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/bridge/internal/state"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/sdkprivate"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// loaded is an object of the stack's, in today's schema and with its secrets marked.
type loaded struct {
	prc.Object
	// moved says that it was stored as another type.
	moved bool
	// respelled says that it was stored with other names or another flattening.
	respelled bool
	// needsRepair says that its create failed, and that it is updated in place.
	needsRepair bool
}

// load returns the object that outputs store. The inputs, the stored ones first, can tell the schema version of
// outputs that do not name theirs, and give back what was too large to store.
func (c *resourceCall) load(id string, outputs *structpb.Struct, inputs ...*structpb.Struct) (loaded, error) {
	stored, err := c.decode(id, outputs)
	if err != nil {
		return loaded{}, err
	}
	c.redactor.Learn(nil, valueOf(stored.Object))
	object, err := c.upgrade(stored.Stored)
	if len(inputs) > 0 && c.shape.Schema.Version > 0 && state.NamesNoVersion(outputs, inputs[0]) {
		err = c.confirmVersionZero(stored.Stored, object, err, inputs)
	}
	if err == nil {
		object, err = c.withID(object, id)
	}
	if err != nil {
		return loaded{}, err
	}
	if len(inputs) > 0 && isPartial(outputs) {
		object = c.withOmitted(object, inputs[0])
	}
	c.redactor.Learn(c.root, valueOf(object))
	needsRepair := object.Tainted && c.shape.Override.RepairFailedCreate
	object.Tainted = object.Tainted && !needsRepair
	return loaded{Object: object, moved: stored.Type != c.shape.Name, respelled: stored.Respelled, needsRepair: needsRepair}, nil
}

// decode reads outputs, and refuses those that are damaged or belong to another type.
func (c *resourceCall) decode(id string, outputs *structpb.Struct) (stored state.Decoded, err error) {
	if id != noID && state.IsEmpty(outputs) && c.root.Attribute("id") != nil {
		return stored, errors.New("the stored state has no outputs; restore them from the stack's history, " +
			"or remove the resource from state and import it")
	}
	if stored, err = state.Decode(c.shape, id, outputs); err != nil {
		return stored, err
	}
	if sdkprivate.HasDamagedTimeouts(stored.Private) {
		return stored, errors.New("the stored timeouts are damaged; correct or remove them with `pulumi state edit`")
	}
	if stored.Type == c.shape.Name && stored.Version > c.shape.Schema.Version {
		return stored, nil // the upgrade has the better message
	}
	token, err := state.CheckSeal(c.shape, outputs)
	switch {
	case err != nil || stored.Type == c.shape.Name:
	case slices.Contains(c.shape.Override.FormerTypes, stored.Type):
		stored.Type = c.shape.Name
	default:
		err = c.checkMove(stored.Type, token)
		stored.Provider = c.addressOf(stored.Type)
	}
	return stored, err
}

// checkMove refuses state of another type that no alias has brought here. Its token has come to mean a new type.
func (c *resourceCall) checkMove(storedType, storedToken string) error {
	if storedToken == "" {
		storedToken = c.shapes.Rules.DefaultToken(shape.Resource, storedType)
	}
	if c.token != storedToken || slices.Contains(c.shape.Override.Aliases, c.token) {
		return nil
	}
	remedy := "use the provider version that stored it"
	if i := slices.IndexFunc(c.shapes.Types(shape.Resource), func(t *shape.Type) bool { return t.Name == storedType }); i >= 0 {
		remedy += fmt.Sprintf(", or give the resource the type %s and an alias to its old type", c.shapes.Types(shape.Resource)[i].Token)
	}
	return fmt.Errorf("the stored state is that of a %s, but this type now stands for %s, so the object was left alone; %s",
		storedType, c.shape.Name, remedy)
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

// upgrade runs the author's hook and the provider's upgrade, and carries the secret marks through both.
func (c *resourceCall) upgrade(stored prc.Stored) (prc.Object, error) {
	stored, err := c.onState(stored)
	if err != nil {
		return prc.Object{}, err
	}
	object, err := c.resource.Upgrade(c.ctx, stored)
	if err != nil {
		return prc.Object{}, c.explainUpgrade(stored, err)
	}
	return withValue(object, secrecy.Mark(secrecy.Sources{Prior: valueOf(stored.Object)}, valueOf(object))), nil
}

// explainUpgrade names the output at fault, which the provider's own message rarely does.
func (c *resourceCall) explainUpgrade(stored prc.Stored, err error) error {
	if stored.Type != c.shape.Name || stored.Version != c.shape.Schema.Version {
		return err
	}
	_, fitErr := valueOf(stored.Object).As(c.root.Schema)
	if misfit, ok := errors.AsType[*tfvalue.TypeError](fitErr); ok {
		path := convert.Locate(c.root, nil, valueOf(stored.Object), misfit.Path)
		return state.Misfit(path, shape.Of(&tfschema.Node{Kind: misfit.Want}).Describe())
	}
	return err
}

// withID keeps an object whose id output was lost from passing for none. To SDKv2 it would be one, so its state
// is refused. Another provider may have left the attribute null itself, so it gets the Pulumi ID.
func (c *resourceCall) withID(object prc.Object, id string) (prc.Object, error) {
	field := c.root.Attribute("id")
	if field == nil || field.Schema.Kind != tfschema.String || object.Value.Get("id").Text() != "" {
		return object, nil
	}
	switch {
	case sdkprivate.IsSDKs(c.shape.Schema, object.Private):
		return object, fmt.Errorf("the stored output %s is missing or empty; put it back with `pulumi state edit`", field.Name)
	case id != noID && len(c.shape.Override.IDFrom) == 0 && !field.Secret && (field.Schema.Computed || field.Schema.Required):
		object.Value = object.Value.With("id", normalize.String(id))
	}
	return object, nil
}
