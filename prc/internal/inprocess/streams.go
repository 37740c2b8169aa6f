package inprocess

import (
	"context"
	"errors"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// callAs is call for a method that a protocol server need not have.
func callAs[Server, Request, Response any](
	ctx context.Context, s *server, method func(Server, context.Context, *Request) (*Response, error), request *Request,
) (*Response, error) {
	inner, ok := s.inner.(Server)
	if !ok {
		return nil, errors.New("the provider describes this type, but its server lacks the calls for it")
	}
	return call(ctx, s, func(ctx context.Context, r *Request) (*Response, error) { return method(inner, ctx, r) }, request)
}

func (s *server) ValidateListResourceConfig(ctx context.Context, r *v6.ValidateListResourceConfigRequest) (*v6.ValidateListResourceConfigResponse, error) {
	return callAs(ctx, s, v6.ListResourceServer.ValidateListResourceConfig, r)
}

// ListResource reads the stream inside the call, since the provider does its work as each result is asked for.
func (s *server) ListResource(ctx context.Context, r *v6.ListResourceRequest, yield func(v6.ListResourceResult) bool) error {
	_, err := callAs(ctx, s, func(inner v6.ListResourceServer, ctx context.Context, r *v6.ListResourceRequest) (*v6.ListResourceServerStream, error) {
		stream, err := inner.ListResource(ctx, r)
		if err == nil && stream != nil {
			for result := range stream.Results {
				if ctx.Err() != nil || !yield(result) {
					break
				}
			}
		}
		return stream, err
	}, r)
	return err
}

func (s *server) ValidateActionConfig(ctx context.Context, r *v6.ValidateActionConfigRequest) (*v6.ValidateActionConfigResponse, error) {
	return callAs(ctx, s, v6.ActionServer.ValidateActionConfig, r)
}

func (s *server) PlanAction(ctx context.Context, r *v6.PlanActionRequest) (*v6.PlanActionResponse, error) {
	return callAs(ctx, s, v6.ActionServer.PlanAction, r)
}

func (s *server) InvokeAction(ctx context.Context, r *v6.InvokeActionRequest, tell func(v6.InvokeActionEventType)) error {
	_, err := callAs(ctx, s, func(inner v6.ActionServer, ctx context.Context, r *v6.InvokeActionRequest) (*v6.InvokeActionServerStream, error) {
		stream, err := inner.InvokeAction(ctx, r)
		if err == nil && stream != nil {
			for event := range stream.Events {
				tell(event.Type)
			}
		}
		return stream, err
	}, r)
	return err
}
