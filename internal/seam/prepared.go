package seam

import (
	"context"

	"github.com/planbridge/planbridge/internal/tfvalue"
)

type preparedKey struct{}

// WithPrepared returns a context whose validation of settings shows them to see with the provider's own
// defaults filled in. Terraform ignores those, but they hold the credentials from the environment.
func WithPrepared(ctx context.Context, see func(settings tfvalue.Value)) context.Context {
	return context.WithValue(ctx, preparedKey{}, see)
}

// Prepared hands settings to the function of WithPrepared, if there is one.
func Prepared(ctx context.Context, settings tfvalue.Value) {
	if see, ok := ctx.Value(preparedKey{}).(func(tfvalue.Value)); ok {
		see(settings)
	}
}
