package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// Resource is the lifecycle of one managed resource type.
type Resource struct {
	Type   string
	Schema *tfschema.Resource

	session *Session
}

// Object is one instance of a resource in today's schema. The zero Object does not exist.
type Object struct {
	Value tfvalue.Value
	// Private is the provider's own data, which may hold secrets.
	Private []byte
	// Identity is null when the object has none.
	Identity tfvalue.Value
	// Tainted says that the object's create failed, so the next plan replaces it.
	Tainted bool

	// unread says that the object comes from stored state, and no answer of the provider's has renewed it.
	unread bool
}

// Exists reports whether there is an object.
func (o Object) Exists() bool { return o.Value.IsPresent() }

// Resource returns the lifecycle of a type, given its schema from the provider's catalog.
func (s *Session) Resource(typeName string, schema *tfschema.Resource) *Resource {
	return &Resource{Type: typeName, Schema: schema, session: s}
}

// Validate checks a configuration, which may hold unknowns.
func (r *Resource) Validate(ctx context.Context, config tfvalue.Value) error {
	return validate(ctx, r.Schema.Root, config, func(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
		resp, err := r.session.server.ValidateResourceConfig(ctx, &tfprotov6.ValidateResourceConfigRequest{
			TypeName:           r.Type,
			Config:             wire,
			ClientCapabilities: &tfprotov6.ValidateResourceConfigClientCapabilities{WriteOnlyAttributesAllowed: true},
		})
		if err != nil {
			return nil, err
		}
		return resp.Diagnostics, nil
	})
}
