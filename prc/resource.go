package prc

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
)

// Resource is the lifecycle of one managed resource type. It is safe for concurrent use.
type Resource struct {
	typeName string
	schema   *tfschema.Resource
	server   seam.Server
	catalog  seam.Catalog
}

// Object is one instance of a resource in today's schema. The zero Object does not exist.
type Object struct {
	// Value is the object's state, in Terraform's names.
	Value normalize.Value
	// Private is the provider's own data, which may hold secrets.
	Private []byte
	// Identity is null when the object has none.
	Identity normalize.Value
	// Tainted says that the object's create failed, so the next plan replaces it.
	Tainted bool

	// unread says that the object comes from stored state, and no answer of the provider's has renewed it.
	unread bool
}

// Exists reports whether there is an object.
func (o Object) Exists() bool { return tfvalue.Value(o.Value).IsPresent() }

// Resource returns the lifecycle of a type, such as "pet_dog".
func (s *Session) Resource(typeName string) (*Resource, error) {
	schema, err := s.instance.Catalog.Schema(seam.Managed, typeName)
	if err != nil {
		return nil, err
	}
	return &Resource{typeName: typeName, schema: schema, server: s.instance.Server, catalog: s.instance.Catalog}, nil
}

// Schema returns the type's schema, for the rules in package normalize.
func (r *Resource) Schema() normalize.Schema { return tfschema.Seal(r.schema.Root) }

// typed gives an object that a caller may have edited the schema's types.
func (r *Resource) typed(object Object) (_ Object, err error) {
	if v := tfvalue.Value(object.Value); !v.Fits(r.schema.Root) {
		v, err = v.As(r.schema.Root)
		object.Value = normalize.Value(v)
	}
	return object, err
}

// Validate checks a configuration, which may hold unknowns.
func (r *Resource) Validate(ctx context.Context, config normalize.Value) error {
	config, err := asConfig(r.Schema(), config)
	if err != nil {
		return err
	}
	return ask.Validate(ctx, r.schema.Root, tfvalue.Value(config), func(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
		resp, err := r.server.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{
			TypeName:           r.typeName,
			Config:             wire,
			ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
		})
		if err != nil {
			return nil, err
		}
		return resp.Diagnostics, nil
	})
}
