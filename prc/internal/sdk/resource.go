package sdk

import (
	"context"
	"sync"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/internal/inprocess"
)

// ownResources replaces a provider's resources and data sources with edited copies. Providers keep
// the originals, and even the maps, in package variables that every instance shares.
func ownResources(provider *schema.Provider, edit func(*schema.Resource)) {
	for _, resources := range []*map[string]*schema.Resource{&provider.ResourcesMap, &provider.DataSourcesMap} {
		owned := make(map[string]*schema.Resource, len(*resources))
		for name, shared := range *resources {
			if shared != nil {
				resource := *shared
				edit(&resource)
				owned[name] = &resource
			}
		}
		*resources = owned
	}
}

// memoiseSchema runs a resource's SchemaFunc once. Those of nested blocks are left alone: the SDK
// copies the schema before ResourceDiff.ForceNew writes to it, and that copy stops at a function.
func memoiseSchema(r *schema.Resource) {
	if r.SchemaFunc != nil {
		r.SchemaFunc = sync.OnceValue(r.SchemaFunc)
	}
	if r.Identity != nil && r.Identity.SchemaFunc != nil {
		identity := *r.Identity
		identity.SchemaFunc = sync.OnceValue(identity.SchemaFunc)
		r.Identity = &identity
	}
}

// recoverCRUD makes a panic in a CRUD function an error of that function, so that the SDK still
// returns an ID that was set.
func recoverCRUD(r *schema.Resource, log seam.Log) {
	r.Create, r.Read = recoverPlain(r.Create, log), recoverPlain(r.Read, log)
	r.Update, r.Delete = recoverPlain(r.Update, log), recoverPlain(r.Delete, log)
	r.CreateContext, r.CreateWithoutTimeout = recoverContext(r.CreateContext, log), recoverContext(r.CreateWithoutTimeout, log)
	r.ReadContext, r.ReadWithoutTimeout = recoverContext(r.ReadContext, log), recoverContext(r.ReadWithoutTimeout, log)
	r.UpdateContext, r.UpdateWithoutTimeout = recoverContext(r.UpdateContext, log), recoverContext(r.UpdateWithoutTimeout, log)
	r.DeleteContext, r.DeleteWithoutTimeout = recoverContext(r.DeleteContext, log), recoverContext(r.DeleteWithoutTimeout, log)
}

func recoverPlain[F ~func(*schema.ResourceData, any) error](crud F, log seam.Log) F {
	if crud == nil {
		return nil
	}
	return func(d *schema.ResourceData, meta any) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = abandon(d, log, cause)
			}
		}()
		return crud(d, meta)
	}
}

func recoverContext[F ~func(context.Context, *schema.ResourceData, any) diag.Diagnostics](crud F, log seam.Log) F {
	if crud == nil {
		return nil
	}
	return func(ctx context.Context, d *schema.ResourceData, meta any) (diagnostics diag.Diagnostics) {
		defer func() {
			if cause := recover(); cause != nil {
				diagnostics = diag.FromErr(abandon(d, seam.LogTo(ctx, log), cause))
			}
		}()
		return crud(ctx, d, meta)
	}
}

// abandon keeps an existing object's old values, as a crash under Terraform does. The SDK would
// record the planned ones, and the update would never be tried again.
func abandon(d *schema.ResourceData, log seam.Log, cause any) error {
	if !d.IsNewResource() {
		d.Partial(true)
	}
	return inprocess.Panicked(log, cause)
}
