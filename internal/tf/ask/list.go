package ask

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// The protocol cannot say "no limit", and a provider may allocate by the one that it gets, or pass it to its service. So
// a query for everything starts with Terraform's default, and is made again with a larger one each time that is reached.
const (
	firstLimit  = 100
	limitGrowth = 100
)

// Query asks for objects of a managed resource type.
type Query struct {
	TypeName string
	// Root is the schema of Config, and Identity that of the resource's identity.
	Root, Identity *tfschema.Node
	Config         tfvalue.Value
	// Limit is the most objects to find. Less than one is no limit.
	Limit int64
}

// Found is an object that a query has found.
type Found struct {
	Identity tfvalue.Value
	// Name is for people, and may be empty.
	Name string
}

// ValidateList checks a query, whose configuration may hold unknowns. Terraform leaves the limit out here.
func (p *Provider) ValidateList(ctx context.Context, q Query) error {
	return Validate(ctx, q.Root, q.Config, func(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
		resp, err := p.streams.ValidateListResourceConfig(ctx, &tfprotov6.ValidateListResourceConfigRequest{TypeName: q.TypeName, Config: wire})
		if err != nil {
			return nil, err
		}
		return resp.Diagnostics, nil
	})
}

// List hands each object that a query finds to yield, once, and ends at the first error of either side.
func (p *Provider) List(ctx context.Context, q Query, yield func(Found) error) error {
	seen := map[string]bool{}
	once := func(found Found) error {
		key := string(found.Identity.JSON())
		if seen[key] {
			return nil
		}
		seen[key] = true
		return yield(found)
	}
	if q.Limit > 0 {
		_, err := p.listUpTo(ctx, q, once)
		return err
	}
	for q.Limit = firstLimit; ; q.Limit *= limitGrowth {
		before := len(seen)
		// A round that finds nothing new may be of a provider that goes round in a circle.
		if reached, err := p.listUpTo(ctx, q, once); err != nil || !reached || len(seen) == before {
			return err
		}
	}
}

// listUpTo hangs up at the limit, as Terraform does, since many providers pay it no heed.
func (p *Provider) listUpTo(ctx context.Context, q Query, yield func(Found) error) (reached bool, err error) {
	var failure error
	left := q.Limit
	request := &tfprotov6.ListResourceRequest{TypeName: q.TypeName, Config: Encode(q.Config), Limit: q.Limit}
	err = p.streams.ListResource(ctx, request, func(result tfprotov6.ListResourceResult) bool {
		var found Found
		if found, failure = readResult(ctx, q.Identity, result); failure == nil && !found.Identity.IsNull() {
			left, failure = left-1, yield(found)
		}
		return failure == nil && left > 0
	})
	if ctx.Err() != nil { // a list that was cut short must not pass for the whole
		return false, errors.New("cancelled before the list was complete")
	}
	return left == 0, diag.Join(failure, err)
}

// readResult returns a null identity for a result that is only a warning.
func readResult(ctx context.Context, schema *tfschema.Node, result tfprotov6.ListResourceResult) (found Found, err error) {
	if err = diag.Report(ctx, result.Diagnostics); err == nil && result.Identity != nil {
		found.Name = result.DisplayName
		found.Identity, err = Decode(result.Identity.IdentityData, schema, tfvalue.Null())
	}
	switch {
	case err != nil:
	case found.Identity.HasUnknown():
		err = errors.New("the provider listed an object whose identity is not known")
	case found.Identity.IsNull() && len(result.Diagnostics) == 0:
		err = errors.New("the provider listed an object with no identity")
	}
	return found, err
}
