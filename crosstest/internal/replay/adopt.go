package replay

import (
	"context"
	"errors"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/course"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// aside runs a bridge outside the engine, to make a stack's entries. None of its calls is compared.
func (p *replay) aside(of *provider, use func(context.Context, bridge.Server) error) error {
	unheard := &subject{rpc: &trace.RPC{}, note: func(*trace.Exchange) {}}
	server := p.session.newBridge(of.kit, &line{schema: of.Schema, replay: p, provider: of, about: func(*trace.Exchange) *subject { return unheard }})
	defer server.Close()
	if err := use(context.Background(), server); err != nil {
		return errors.New(status.Convert(err).Message())
	}
	return nil
}

// storedSettings returns a provider's inputs as the engine would store them, with the secret ones marked.
func (p *replay) storedSettings(of *provider, walk course.Walk) (settings *structpb.Struct, err error) {
	if settings, err = of.settings(walk); err != nil {
		return nil, err
	}
	err = p.aside(of, func(ctx context.Context, server bridge.Server) error {
		checked, err := server.CheckConfig(ctx, &pulumirpc.CheckRequest{Urn: p.providerURN(of), News: settings})
		if err == nil {
			settings = checked.GetInputs()
		}
		return err
	})
	return settings, err
}

// adopt makes the entry of an object that was in Terraform's state before the run, or that a difference has left
// Pulumi without. The bridge imports it, from a provider that returns just what is stored.
func (p *replay) adopt(o *object) (e *entry, err error) {
	if upgraded := o.Last(course.Planning, trace.Upgrade); upgraded == nil || upgraded.State.Value().IsNull() {
		return nil, errors.New("the provider does not read it as its own type")
	}
	urn := p.session.urn(o.shape.Token, o.Address)
	err = p.aside(o.provider, func(ctx context.Context, server bridge.Server) error {
		ctx = withSubject(ctx, &subject{adopted: o, rpc: &trace.RPC{}, note: func(*trace.Exchange) {}})
		read, err := server.Read(ctx, &pulumirpc.ReadRequest{Urn: urn, Id: "stored"})
		if err != nil {
			return err
		}
		e = &entry{setsTimeouts: true, marksSecrets: true, resource: storedResource{
			URN: urn, Custom: true, ID: read.GetId(), Type: o.shape.Token, Inputs: asStored(read.GetInputs()), Outputs: asStored(read.GetProperties()),
		}}
		return nil
	})
	return e, err
}
