package prc

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/normalize"
)

// Stored is an object as it was saved, perhaps by an older provider. Its values follow no schema.
type Stored struct {
	Object
	// Type is the resource type that the object was saved as. Empty means the one that upgrades it.
	Type string
	// Provider is the source address of the provider that saved it. Only a move needs it.
	Provider string
	// Version and IdentityVersion are those of the schemas that the object was saved with.
	Version, IdentityVersion int64
}

// Upgrade brings a stored object to today's schema. Terraform does so on every load, also when the
// version is the same. An object that was saved as another type is moved to this one.
func (r *Resource) Upgrade(ctx context.Context, stored Stored) (Object, error) {
	if stored.Type != "" && stored.Type != r.typeName {
		return r.move(ctx, stored)
	}
	if stored.Version > r.schema.Version {
		return Object{}, newerError("schema", stored.Version, r.schema.Version)
	}
	// A provider may drop an attribute without a new version, and then has no upgrader for it.
	if stored.Version == r.schema.Version {
		stored.Value = normalize.WithoutRemoved(r.Schema(), stored.Value)
	}
	resp, err := r.server.UpgradeResourceState(ctx, &tfprotov6.UpgradeResourceStateRequest{
		TypeName: r.typeName,
		Version:  stored.Version,
		RawState: &tfprotov6.RawState{JSON: asJSON(stored.Value)},
	})
	if err != nil {
		return Object{}, err
	}
	if err := diag.Report(ctx, resp.Diagnostics); err != nil {
		return Object{}, err
	}
	object := stored.Object
	object.unread = true
	if object.Value, err = decode(resp.UpgradedState, r.schema.Root, stored.Value); err != nil {
		return Object{}, err
	}
	if !object.Exists() {
		return Object{}, errors.New("the provider's state upgrade returned no object")
	}
	if err := r.refuseWriteOnly(object.Value, invalidObject); err != nil {
		return Object{}, err
	}
	object.Identity, err = r.upgradeIdentity(ctx, stored)
	return object, err
}

func newerError(what string, stored, supported int64) error {
	return fmt.Errorf("the state was written by a newer provider, with %s version %d, and this one knows "+
		"versions up to %d; use that provider version or a later one", what, stored, supported)
}

func (r *Resource) upgradeIdentity(ctx context.Context, stored Stored) (normalize.Value, error) {
	switch {
	case stored.Identity.IsNull() || r.schema.Identity == nil:
		return normalize.Null(), nil
	case stored.IdentityVersion > r.schema.IdentityVersion:
		return normalize.Null(), newerError("identity", stored.IdentityVersion, r.schema.IdentityVersion)
	case stored.IdentityVersion == r.schema.IdentityVersion:
		return decode(&tfprotov6.DynamicValue{JSON: asJSON(stored.Identity)}, r.schema.Identity, normalize.Null())
	}
	resp, err := r.server.UpgradeResourceIdentity(ctx, &tfprotov6.UpgradeResourceIdentityRequest{
		TypeName:    r.typeName,
		Version:     stored.IdentityVersion,
		RawIdentity: &tfprotov6.RawState{JSON: asJSON(stored.Identity)},
	})
	if err != nil {
		return normalize.Null(), err
	}
	if err := diag.Report(ctx, resp.Diagnostics); err != nil {
		return normalize.Null(), err
	}
	return r.decodeIdentity(resp.UpgradedIdentity)
}

func (r *Resource) move(ctx context.Context, stored Stored) (Object, error) {
	if !r.catalog.Capabilities().MoveResourceState {
		return Object{}, cannotMove(stored.Type, r.typeName)
	}
	req := &tfprotov6.MoveResourceStateRequest{
		SourceTypeName:              stored.Type,
		SourceSchemaVersion:         stored.Version,
		SourceState:                 &tfprotov6.RawState{JSON: asJSON(stored.Value)},
		SourcePrivate:               stored.Private,
		SourceIdentitySchemaVersion: stored.IdentityVersion,
		SourceProviderAddress:       stored.Provider,
		TargetTypeName:              r.typeName,
	}
	if !stored.Identity.IsNull() {
		req.SourceIdentity = &tfprotov6.RawState{JSON: asJSON(stored.Identity)}
	}
	resp, err := r.server.MoveResourceState(ctx, req)
	if err != nil {
		return Object{}, err
	}
	if err := diag.Report(ctx, resp.Diagnostics); err != nil {
		return Object{}, err
	}
	object, err := r.decodeObject(resp.TargetState, normalize.Null(), resp.TargetPrivate, resp.TargetIdentity)
	if err == nil && !object.Exists() {
		err = cannotMove(stored.Type, r.typeName)
	}
	object.Tainted, object.unread = stored.Tainted, true
	return object, diag.Join(err, r.refuseWriteOnly(object.Value, invalidObject))
}

func cannotMove(from, to string) error {
	return fmt.Errorf("the state is that of a %s, which the provider cannot turn into a %s", from, to)
}
