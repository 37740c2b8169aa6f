package protocol

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/adapter/protoschema"
	"github.com/planbridge/planbridge/internal/seam"
)

// schemas is a protoschema.Source that makes the whole-provider calls only when it has to.
type schemas struct {
	names        [3][]string // by mode
	capabilities tfprotov6.ServerCapabilities
	hasFunctions bool
	whole        func() (*tfprotov6.GetProviderSchemaResponse, error)
	identities   func() (*tfprotov6.GetResourceIdentitySchemasResponse, error)
}

func newCatalog(ctx context.Context, server tfprotov6.ProviderServer) (seam.Catalog, error) {
	ctx = context.WithoutCancel(ctx) // the catalog outlives the start
	s := &schemas{
		whole: sync.OnceValues(func() (*tfprotov6.GetProviderSchemaResponse, error) {
			response, err := server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
			if err != nil {
				return nil, err
			}
			return response, protoschema.Failure(response.Diagnostics)
		}),
		identities: sync.OnceValues(func() (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
			response, err := server.GetResourceIdentitySchemas(ctx, &tfprotov6.GetResourceIdentitySchemasRequest{})
			if err != nil {
				return nil, err
			}
			return response, protoschema.Failure(response.Diagnostics)
		}),
	}
	metadata, err := server.GetMetadata(ctx, &tfprotov6.GetMetadataRequest{})
	if err == nil && protoschema.Failure(metadata.Diagnostics) == nil &&
		metadata.ServerCapabilities != nil && metadata.ServerCapabilities.GetProviderSchemaOptional {
		s.listFromMetadata(metadata)
	} else if err := s.listFromSchema(); err != nil {
		return nil, fmt.Errorf("the provider's schema: %w", err)
	}
	return protoschema.NewCatalog(s), nil
}

func (s *schemas) listFromMetadata(metadata *tfprotov6.GetMetadataResponse) {
	s.capabilities, s.hasFunctions = *metadata.ServerCapabilities, len(metadata.Functions) > 0
	s.names = [...][]string{
		seam.Managed:   typeNames(metadata.Resources),
		seam.Data:      typeNames(metadata.DataSources),
		seam.Ephemeral: typeNames(metadata.EphemeralResources),
	}
}

func typeNames[Metadata ~struct{ TypeName string }](types []Metadata) []string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = struct{ TypeName string }(t).TypeName
	}
	slices.Sort(names)
	return names
}

func (s *schemas) listFromSchema() error {
	whole, err := s.whole()
	if err != nil {
		return err
	}
	for mode, types := range typesByMode(whole) {
		s.names[mode] = slices.Sorted(maps.Keys(types))
	}
	if whole.ServerCapabilities != nil {
		s.capabilities = *whole.ServerCapabilities
	}
	s.hasFunctions = len(whole.Functions) > 0
	return nil
}

func typesByMode(whole *tfprotov6.GetProviderSchemaResponse) [3]map[string]*tfprotov6.Schema {
	return [...]map[string]*tfprotov6.Schema{
		seam.Managed:   whole.ResourceSchemas,
		seam.Data:      whole.DataSourceSchemas,
		seam.Ephemeral: whole.EphemeralResourceSchemas,
	}
}

func (s *schemas) Names(mode seam.Mode) []string              { return s.names[mode] }
func (s *schemas) Capabilities() tfprotov6.ServerCapabilities { return s.capabilities }

func (s *schemas) Type(mode seam.Mode, typeName string) (*tfprotov6.Schema, error) {
	whole, err := s.whole()
	if err != nil {
		return nil, err
	}
	return typesByMode(whole)[mode][typeName], nil
}

func (s *schemas) Identity(typeName string) (*tfprotov6.ResourceIdentitySchema, error) {
	identities, err := s.identities()
	if err != nil {
		return nil, err
	}
	return identities.IdentitySchemas[typeName], nil
}

func (s *schemas) Provider() (*tfprotov6.Schema, error) {
	whole, err := s.whole()
	if err != nil {
		return nil, err
	}
	return whole.Provider, nil
}

func (s *schemas) Signatures() (map[string]*tfprotov6.Function, error) {
	if !s.hasFunctions {
		return map[string]*tfprotov6.Function{}, nil
	}
	whole, err := s.whole()
	if err != nil {
		return nil, err
	}
	return whole.Functions, nil
}
