package prc

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/normalize"
)

// Read refreshes an object. It returns the zero Object when it is gone. A timeout of zero keeps the
// provider's own.
func (r *Resource) Read(ctx context.Context, prior Object, timeout time.Duration) (Object, error) {
	prior, err := r.typed(prior)
	if err != nil || !prior.Exists() {
		return Object{}, err
	}
	private, lent := r.giveTimeout(ctx, "read", timeout, prior.Private, false)
	resp, err := r.server.ReadResource(ctx, &tfprotov6.ReadResourceRequest{
		TypeName:           r.typeName,
		CurrentState:       encode(lent.into(prior.Value)),
		Private:            private,
		CurrentIdentity:    encodeIdentity(prior.Identity),
		ProviderMeta:       ask.NoProviderMeta,
		ClientCapabilities: &tfprotov6.ReadResourceClientCapabilities{},
	})
	if err != nil {
		return Object{}, err
	}
	object, err := r.decodeObject(resp.NewState, prior.Value, resp.Private, resp.NewIdentity)
	switch err = diag.Join(diag.Report(ctx, resp.Diagnostics), err); {
	case err != nil:
		return Object{}, err
	case resp.Deferred != nil:
		return Object{}, ask.ErrDeferred
	case resp.NewState == nil:
		return Object{}, errors.New("the provider's read returned nothing, not even that the object is gone")
	case object.Value.HasUnknown():
		return Object{}, errors.New("the provider's read left values unknown")
	case !object.Exists():
		return Object{}, nil
	}
	if err := r.refuseWriteOnly(object.Value, invalidObject); err != nil {
		return Object{}, err
	}
	if slices.Equal(object.Private, private) {
		object.Private = prior.Private // the timeout was for this call only
	}
	object.Value = normalize.Blocks(r.Schema(), lent.back(object.Value, prior.Value))
	object.Tainted = prior.Tainted
	return object, nil
}

// Import finds an object by its ID or, when identity is not null, by that. What it returns is a stub
// for Read to fill in, and the zero Object when there is none.
func (r *Resource) Import(ctx context.Context, id string, identity normalize.Value) (Object, error) {
	if !identity.IsNull() {
		var err error
		if identity, err = normalize.Config(tfschema.Seal(r.schema.Identity), identity); err != nil {
			return Object{}, err
		}
	}
	resp, err := r.server.ImportResourceState(ctx, &tfprotov6.ImportResourceStateRequest{
		TypeName:           r.typeName,
		ID:                 id,
		Identity:           encodeIdentity(identity),
		ClientCapabilities: &tfprotov6.ImportResourceStateClientCapabilities{},
	})
	if err != nil {
		return Object{}, err
	}
	if err := diag.Report(ctx, resp.Diagnostics); err != nil {
		return Object{}, err
	}
	if resp.Deferred != nil {
		return Object{}, ask.ErrDeferred
	}
	return r.chooseImported(ctx, id, resp.ImportedResources)
}

// chooseImported picks the object that was asked for, as importers may return related ones with it.
func (r *Resource) chooseImported(ctx context.Context, id string, all []*tfprotov6.ImportedResource) (Object, error) {
	var candidates []Object
	for _, imported := range all {
		if imported.TypeName != r.typeName {
			continue
		}
		object, err := r.decodeObject(imported.State, normalize.Null(), imported.Private, imported.Identity)
		if err = diag.Join(err, r.refuseWriteOnly(object.Value, invalidObject)); err != nil {
			return Object{}, err
		}
		candidates = append(candidates, object)
	}
	chosen := slices.IndexFunc(candidates, func(o Object) bool { return o.Value.Get("id").Text() == id })
	switch {
	case len(all) == 0:
		return Object{}, nil
	case len(candidates) == 1:
		chosen = 0
	case chosen < 0:
		return Object{}, fmt.Errorf("the importer returned %d objects of this type, none with that ID; "+
			"give the ID of one object", len(candidates))
	}
	if len(all) > 1 {
		diag.Warn(ctx, diag.Diagnostic{Own: true, Summary: fmt.Sprintf(
			"the importer also returned %d related objects, which were not imported; import each by itself", len(all)-1)})
	}
	return candidates[chosen], nil
}
