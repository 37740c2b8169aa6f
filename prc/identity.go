package prc

import (
	"context"
	"slices"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// identified returns a stored object with the identity that it lacks, because it was stored before its type had
// one or by a bridge that keeps none. Terraform reads every object before it plans, so providers count on that
// read to fill it in. Nothing else of the read is kept: to look for drift is the user's choice.
func (r *Resource) identified(ctx context.Context, object Object) Object {
	if !object.unread || r.schema.Identity == nil || hasIdentity(object) {
		return object
	}
	object.unread = false
	read, err := r.Read(ctx, object, 0)
	// The change may well work without one, and a delete must not depend on a read.
	for _, d := range diag.Of(err) {
		d.Summary = "the stored object has no identity, and reading it failed: " + d.Summary
		diag.Warn(ctx, d)
	}
	if read.Exists() {
		object.Identity = read.Identity
	}
	return object
}

func hasIdentity(object Object) bool {
	return slices.ContainsFunc(tfvalue.Value(object.Identity).Elems(), tfvalue.Value.IsPresent)
}
