package bridge

import (
	"encoding/json"
	"errors"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// List finds the objects of a resource type that exist, and gives for each an ID that imports it.
func (s *server) List(req *pulumirpc.ListRequest, stream pulumirpc.ResourceProvider_ListServer) error {
	_, err := handle(stream.Context(), s, "", req.GetToken(), func(c *call) (none struct{}, _ error) {
		if req.GetContinuationToken() != "" {
			return none, c.listOn(req, stream)
		}
		return none, c.list(req, stream)
	})
	return err
}

// list sends the first page as its objects are found, and keeps the rest.
func (c *call) list(req *pulumirpc.ListRequest, stream pulumirpc.ResourceProvider_ListServer) error {
	query, err := c.queryFor(req.GetToken())
	if err != nil {
		return err
	}
	in, problems := c.convertInputs(convert.Inputs, withEnvDefaults(c.root, req.GetQuery().GetFields()))
	query.Config, query.Limit = in.config, req.GetLimit()
	asking := c.warningAbout(c.ctx, in)
	if problems = append(problems, c.problems(in.locate(c.provider.ValidateList(asking, query)))...); len(problems) > 0 {
		return asError(problems)
	}
	if in.config.HasUnknown() {
		return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Computed_{Computed: &pulumirpc.ListResponse_Computed{}}})
	}
	var sent int64
	var rest []*pulumirpc.ListResponse_Result
	identity := shape.Of(query.Identity)
	err = c.provider.List(asking, query, func(found ask.Found) error {
		result, err := c.listed(identity, found, in)
		if size := req.GetPageSize(); err != nil || size > 0 && sent == size {
			rest = append(rest, result)
			return err
		}
		sent++
		return sendResult(stream, result)
	})
	if err != nil {
		return in.locate(err)
	}
	return sendContinuation(stream, c.server.listings.Keep(req.GetToken(), rest))
}

// listOn sends a later page.
func (c *call) listOn(req *pulumirpc.ListRequest, stream pulumirpc.ResourceProvider_ListServer) error {
	page, next, err := c.server.listings.Page(req.GetToken(), req.GetContinuationToken(), req.GetPageSize())
	for i := 0; i < len(page) && err == nil; i++ {
		err = sendResult(stream, page[i])
	}
	if err != nil {
		return err
	}
	return sendContinuation(stream, next)
}

func (c *call) queryFor(token string) (ask.Query, error) {
	resource, err := c.shapes.Lookup(token)
	switch {
	case err != nil:
		return ask.Query{}, err
	case resource.Kind != shape.Resource:
		return ask.Query{}, errors.New("this is a function, not a resource")
	case resource.List == nil:
		return ask.Query{}, errors.New("the provider cannot list this type")
	case resource.Schema.Identity == nil:
		return ask.Query{}, errors.New("the provider has a list of this type, but no identity to tell its objects by")
	}
	list, err := resource.List.Shape()
	if err != nil {
		return ask.Query{}, err
	}
	c.describeBy(list.Root)
	return ask.Query{TypeName: list.Name, Root: list.Root.Schema, Identity: resource.Schema.Identity}, nil
}

// listed gives an object its identity as its ID, in the form that identityIn reads. That is what Terraform imports a
// listed object by: its id attribute may be missing, may not suit the importer, or may leave out its region.
func (c *call) listed(identity *shape.Node, found ask.Found, in inputs) (*pulumirpc.ListResponse_Result, error) {
	var id strings.Builder
	encoder := json.NewEncoder(&id)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(convert.AsInputs(identity, exactly(found.Identity)).AsInterface())
	if secrecy.Reveals(c.sources(secrecy.Sources{Config: in.config}), tfvalue.Null(), id.String()) {
		c.warn("the provider made a secret part of a listed object's ID, which Pulumi cannot encrypt")
	}
	return &pulumirpc.ListResponse_Result{
		Id:   strings.TrimSpace(id.String()),
		Name: strings.ToValidUTF8(c.redactor.Redact(found.Name), "\uFFFD"),
	}, err
}

func sendResult(stream pulumirpc.ResourceProvider_ListServer, result *pulumirpc.ListResponse_Result) error {
	return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Result_{Result: result}})
}

func sendContinuation(stream pulumirpc.ResourceProvider_ListServer, token string) error {
	if token == "" {
		return nil
	}
	continuation := &pulumirpc.ListResponse_Continuation{ContinuationToken: token}
	return stream.Send(&pulumirpc.ListResponse{Response: &pulumirpc.ListResponse_Continuation_{Continuation: continuation}})
}
