package lifecycle

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tfrules"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Stored is an object as it was saved, perhaps by an older provider. Its values follow no schema.
type Stored struct {
	Object
	// Type is the resource type that the object was saved as.
	Type string
	// Provider is the source address of the provider that saved it. Only a move needs it.
	Provider                 string
	Version, IdentityVersion int64
}

// Upgrade brings a stored object to today's schema. Terraform does so on every load, also when the
// version is the same. An object that was saved as another type is moved to this one.
func (r *Resource) Upgrade(ctx context.Context, stored Stored) (Object, error) {
	if stored.Type != r.Type {
		return r.move(ctx, stored)
	}
	if stored.Version > r.Schema.Version {
		return Object{}, newerError("schema", stored.Version, r.Schema.Version)
	}
	// A provider may drop an attribute without a new version, and then has no upgrader for it.
	if stored.Version == r.Schema.Version {
		stored.Value = tfrules.WithoutRemoved(r.Schema.Root, stored.Value)
	}
	resp, err := r.session.server.UpgradeResourceState(ctx, &tfprotov6.UpgradeResourceStateRequest{
		TypeName: r.Type,
		Version:  stored.Version,
		RawState: &tfprotov6.RawState{JSON: stored.Value.JSON()},
	})
	if err != nil {
		return Object{}, err
	}
	if err := report(ctx, resp.Diagnostics); err != nil {
		return Object{}, err
	}
	object := stored.Object
	object.unread = true
	if object.Value, err = decode(resp.UpgradedState, r.Schema.Root, stored.Value); err != nil {
		return Object{}, err
	}
	if !object.Exists() {
		return Object{}, errors.New("the provider's state upgrade returned no object")
	}
	object.Identity, err = r.upgradeIdentity(ctx, stored)
	return object, err
}

func newerError(what string, stored, supported int64) error {
	return fmt.Errorf("the state was written by a newer provider, with %s version %d, and this one knows "+
		"versions up to %d; use that provider version or a later one", what, stored, supported)
}

func (r *Resource) upgradeIdentity(ctx context.Context, stored Stored) (tfvalue.Value, error) {
	switch {
	case stored.Identity.IsNull() || r.Schema.Identity == nil:
		return tfvalue.Null(), nil
	case stored.IdentityVersion > r.Schema.IdentityVersion:
		return tfvalue.Null(), newerError("identity", stored.IdentityVersion, r.Schema.IdentityVersion)
	case stored.IdentityVersion == r.Schema.IdentityVersion:
		return tfvalue.FromJSON(stored.Identity.JSON(), r.Schema.Identity)
	}
	resp, err := r.session.server.UpgradeResourceIdentity(ctx, &tfprotov6.UpgradeResourceIdentityRequest{
		TypeName:    r.Type,
		Version:     stored.IdentityVersion,
		RawIdentity: &tfprotov6.RawState{JSON: stored.Identity.JSON()},
	})
	if err != nil {
		return tfvalue.Null(), err
	}
	if err := report(ctx, resp.Diagnostics); err != nil {
		return tfvalue.Null(), err
	}
	return r.decodeIdentity(resp.UpgradedIdentity)
}

func (r *Resource) move(ctx context.Context, stored Stored) (Object, error) {
	if !r.session.catalog.Capabilities().MoveResourceState {
		return Object{}, cannotMove(stored.Type, r.Type)
	}
	req := &tfprotov6.MoveResourceStateRequest{
		SourceTypeName:              stored.Type,
		SourceSchemaVersion:         stored.Version,
		SourceState:                 &tfprotov6.RawState{JSON: stored.Value.JSON()},
		SourcePrivate:               stored.Private,
		SourceIdentitySchemaVersion: stored.IdentityVersion,
		SourceProviderAddress:       stored.Provider,
		TargetTypeName:              r.Type,
	}
	if !stored.Identity.IsNull() {
		req.SourceIdentity = &tfprotov6.RawState{JSON: stored.Identity.JSON()}
	}
	resp, err := r.session.server.MoveResourceState(ctx, req)
	if err != nil {
		return Object{}, err
	}
	if err := report(ctx, resp.Diagnostics); err != nil {
		return Object{}, err
	}
	object, err := r.decodeObject(resp.TargetState, tfvalue.Null(), resp.TargetPrivate, resp.TargetIdentity)
	if err == nil && !object.Exists() {
		err = cannotMove(stored.Type, r.Type)
	}
	object.Tainted, object.unread = stored.Tainted, true
	return object, err
}

func cannotMove(from, to string) error {
	return fmt.Errorf("the state is that of a %s, which the provider cannot turn into a %s", from, to)
}
