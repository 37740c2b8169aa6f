package bridge

import (
	"context"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/internal/pkgschema"
)

// About is what the package schema says of the package.
type About struct{}

// GetSchema returns the package schema.
func (s *server) GetSchema(ctx context.Context, _ *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	return handle(ctx, s, "", "package "+s.pkg.Name, func(c *call) (*pulumirpc.GetSchemaResponse, error) {
		schema, err := pkgschema.Generate(c.shapes, pkgschema.Info{Version: s.pkg.Version})
		return &pulumirpc.GetSchemaResponse{Schema: string(schema)}, err
	})
}
