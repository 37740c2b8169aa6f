package protocol

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/internal/protoschema"
)

// schemas is the protoschema.Source of a server.
type schemas struct {
	whole      *tfprotov6.GetProviderSchemaResponse
	types      [seam.ModeCount]map[string]*tfprotov6.Schema
	names      [seam.ModeCount][]string
	identities func() (map[string]*tfprotov6.ResourceIdentitySchema, error)
}

// newCatalog begins with GetProviderSchema, as Terraform does. Only that call describes the
// provider's settings, and a mux that is asked for GetMetadata first takes every type for a duplicate.
func newCatalog(ctx context.Context, server seam.Server) (seam.Catalog, error) {
	whole, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err == nil {
		err = protoschema.Failure(whole.Diagnostics)
	}
	if err != nil {
		return nil, fmt.Errorf("the provider's schema: %w", err)
	}
	s := &schemas{whole: whole, types: [...]map[string]*tfprotov6.Schema{
		seam.Managed:   whole.ResourceSchemas,
		seam.Data:      whole.DataSourceSchemas,
		seam.Ephemeral: whole.EphemeralResourceSchemas,
		seam.Action:    {},
		seam.List:      whole.ListResourceSchemas,
	}}
	for name, action := range whole.ActionSchemas {
		s.types[seam.Action][name] = cmp.Or(action, &tfprotov6.ActionSchema{}).Schema
	}
	for mode, types := range s.types {
		s.names[mode] = slices.Sorted(maps.Keys(types))
	}
	s.identities = sync.OnceValues(func() (map[string]*tfprotov6.ResourceIdentitySchema, error) {
		response, err := server.GetResourceIdentitySchemas(context.WithoutCancel(ctx), &tfprotov6.GetResourceIdentitySchemasRequest{})
		if err != nil {
			return nil, err
		}
		return response.IdentitySchemas, protoschema.Failure(response.Diagnostics)
	})
	return protoschema.NewCatalog(s), nil
}

func (s *schemas) Names(mode seam.Mode) []string        { return s.names[mode] }
func (s *schemas) Provider() (*tfprotov6.Schema, error) { return s.whole.Provider, nil }

func (s *schemas) Signatures() (map[string]*tfprotov6.Function, error) { return s.whole.Functions, nil }

func (s *schemas) Capabilities() *tfprotov6.ServerCapabilities { return s.whole.ServerCapabilities }

func (s *schemas) Type(mode seam.Mode, typeName string) (*tfprotov6.Schema, error) {
	return s.types[mode][typeName], nil
}

func (s *schemas) Identity(typeName string) (*tfprotov6.ResourceIdentitySchema, error) {
	identities, err := s.identities()
	return identities[typeName], err
}
