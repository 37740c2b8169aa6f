package ask

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// ValidateData checks a data source's configuration, which may hold unknowns.
func (p *Provider) ValidateData(ctx context.Context, typeName string, root *tfschema.Node, config tfvalue.Value) error {
	return Validate(ctx, root, config, func(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
		resp, err := p.server.ValidateDataResourceConfig(ctx,
			&tfprotov6.ValidateDataResourceConfigRequest{TypeName: typeName, Config: wire})
		if err != nil {
			return nil, err
		}
		return resp.Diagnostics, nil
	})
}

// ReadData reads a data source.
func (p *Provider) ReadData(
	ctx context.Context, typeName string, root *tfschema.Node, config tfvalue.Value,
) (tfvalue.Value, error) {
	resp, err := p.server.ReadDataSource(ctx, &tfprotov6.ReadDataSourceRequest{
		TypeName:           typeName,
		Config:             Encode(config),
		ProviderMeta:       NoProviderMeta,
		ClientCapabilities: &tfprotov6.ReadDataSourceClientCapabilities{},
	})
	if err != nil {
		return tfvalue.Null(), err
	}
	return answer(resp.State, root, resp.Deferred, diag.Report(ctx, resp.Diagnostics))
}

// answer returns the object that a lookup must end with, wholly known.
func answer(wire *tfprotov6.DynamicValue, root *tfschema.Node, deferred *tfprotov6.Deferred, err error) (tfvalue.Value, error) {
	if err != nil {
		return tfvalue.Null(), err
	}
	v, err := Decode(wire, root, tfvalue.Null())
	switch {
	case err != nil:
	case deferred != nil:
		err = ErrDeferred
	case v.IsNull():
		err = errors.New("the provider found nothing")
	case v.HasUnknown():
		err = errors.New("the provider left values unknown")
	}
	return v, err
}

// Call runs a provider function. The arguments are an object with a field for each parameter, and a
// list for the variadic one.
func (p *Provider) Call(
	ctx context.Context, name string, signature *tfschema.Function, arguments tfvalue.Value,
) (tfvalue.Value, error) {
	req := &tfprotov6.CallFunctionRequest{Name: name}
	var paths []tfvalue.Path
	add := func(path tfvalue.Path, argument tfvalue.Value) {
		paths, req.Arguments = append(paths, path), append(req.Arguments, Encode(argument))
	}
	for _, parameter := range signature.Parameters {
		add(tfvalue.Path{{Key: parameter.Name}}, arguments.Get(parameter.Name))
	}
	if variadic := signature.Variadic; variadic != nil {
		for i, argument := range arguments.Get(variadic.Name).Elems() {
			add(tfvalue.Path{{Key: variadic.Name}}.Index(i), argument)
		}
	}
	resp, err := p.server.CallFunction(ctx, req)
	if err != nil {
		return tfvalue.Null(), err
	}
	if resp.Error == nil {
		return Decode(resp.Result, signature.Return, tfvalue.Null())
	}
	failure := diag.Diagnostic{Summary: resp.Error.Text}
	if i := resp.Error.FunctionArgument; i != nil && *i >= 0 && *i < int64(len(paths)) {
		failure.Path = paths[*i]
	}
	return tfvalue.Null(), diag.Diagnostics{failure}
}
