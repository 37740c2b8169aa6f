package trace

import (
	"context"
	"fmt"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/zclconf/go-cty/cty"

	"github.com/planbridge/planbridge/internal/seam"
)

// Schemas is what a provider says of itself. It is asked once for a whole batch.
type Schemas struct {
	*tfprotov6.GetProviderSchemaResponse
	Identities map[string]*tfprotov6.ResourceIdentitySchema
	// Catalog is the bridge's view, which only the Pulumi program is derived from.
	Catalog seam.Catalog
	// Close ends the instance behind Catalog.
	Close func()

	// embedded has the resources of an SDKv2 provider that runs in this process.
	embedded map[string]*schema.Resource
	types    sync.Map // of *resourceTypes, by type name
}

// Start starts a provider whose log goes nowhere.
func Start(ctx context.Context, source seam.Source) (*seam.Instance, error) {
	return source.Start(ctx, seam.Options{Log: func(seam.Level, string) {}})
}

// LoadSchemas asks a provider for its schemas.
func LoadSchemas(ctx context.Context, source seam.Source) (*Schemas, error) {
	instance, err := Start(ctx, source)
	if err != nil {
		return nil, err
	}
	s := &Schemas{Catalog: instance.Catalog, Close: instance.Close}
	s.GetProviderSchemaResponse, err = instance.Server.GetProviderSchema(ctx, &tfprotov6.GetProviderSchemaRequest{})
	if err == nil {
		err = FirstError(s.Diagnostics)
	}
	if err != nil {
		instance.Close()
		return nil, fmt.Errorf("reading the provider's schema: %w", err)
	}
	if written, ok := source.(SDKSource); ok {
		s.embedded = written.NewSDK().ResourcesMap
	}
	// Providers older than resource identity do not have this call.
	identities, err := instance.Server.GetResourceIdentitySchemas(ctx, &tfprotov6.GetResourceIdentitySchemasRequest{})
	if err == nil {
		s.Identities = identities.IdentitySchemas
	}
	return s, nil
}

// FirstError returns the first diagnostic that is an error, or nil.
func FirstError(diagnostics []*tfprotov6.Diagnostic) error {
	for _, d := range diagnostics {
		if d.Severity == tfprotov6.DiagnosticSeverityError {
			return fmt.Errorf("%s: %s", d.Summary, d.Detail)
		}
	}
	return nil
}

type resourceTypes struct {
	state, identity cty.Type
	timeouts        bool
	sensitive       []Place
}

func (s *Schemas) typesOf(typeName string) *resourceTypes {
	if known, ok := s.types.Load(typeName); ok {
		return known.(*resourceTypes)
	}
	types := &resourceTypes{state: ctyType(s.ResourceSchemas[typeName].ValueType()), identity: cty.EmptyObject}
	if identity := s.Identities[typeName]; identity != nil {
		types.identity = ctyType(identity.ValueType())
	}
	if resource := s.embedded[typeName]; resource != nil {
		types.sensitive = sensitiveInSDK("", resource)
	} else if described := s.ResourceSchemas[typeName]; described != nil {
		types.sensitive = sensitiveInBlock("", described.Block)
	}
	if resource, err := s.Catalog.Schema(seam.Managed, typeName); err == nil {
		block := resource.Root.Field("timeouts")
		types.timeouts = block != nil && block.Timeouts
	}
	s.types.Store(typeName, types)
	return types
}

func ctyType(t tftypes.Type) cty.Type {
	switch t := t.(type) {
	case tftypes.List:
		return cty.List(ctyType(t.ElementType))
	case tftypes.Set:
		return cty.Set(ctyType(t.ElementType))
	case tftypes.Map:
		return cty.Map(ctyType(t.ElementType))
	case tftypes.Object:
		fields := map[string]cty.Type{}
		for name, field := range t.AttributeTypes {
			fields[name] = ctyType(field)
		}
		return cty.Object(fields)
	case tftypes.Tuple:
		var members []cty.Type
		for _, member := range t.ElementTypes {
			members = append(members, ctyType(member))
		}
		return cty.Tuple(members)
	}
	switch {
	case t.Is(tftypes.String):
		return cty.String
	case t.Is(tftypes.Number):
		return cty.Number
	case t.Is(tftypes.Bool):
		return cty.Bool
	}
	return cty.DynamicPseudoType
}
