package lifecycle

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/tfschema"
	"github.com/planbridge/planbridge/internal/tfvalue"
)

// ValidateData checks a data source's configuration, which may hold unknowns.
func (s *Session) ValidateData(ctx context.Context, typeName string, root *tfschema.Node, config tfvalue.Value) error {
	return validate(ctx, root, config, func(wire *tfprotov6.DynamicValue) ([]*tfprotov6.Diagnostic, error) {
		resp, err := s.server.ValidateDataResourceConfig(ctx,
			&tfprotov6.ValidateDataResourceConfigRequest{TypeName: typeName, Config: wire})
		if err != nil {
			return nil, err
		}
		return resp.Diagnostics, nil
	})
}

// ReadData reads a data source.
func (s *Session) ReadData(
	ctx context.Context, typeName string, root *tfschema.Node, config tfvalue.Value,
) (tfvalue.Value, error) {
	resp, err := s.server.ReadDataSource(ctx, &tfprotov6.ReadDataSourceRequest{
		TypeName:           typeName,
		Config:             encode(config),
		ProviderMeta:       noProviderMeta,
		ClientCapabilities: &tfprotov6.ReadDataSourceClientCapabilities{},
	})
	if err != nil {
		return tfvalue.Null(), err
	}
	return answer(resp.State, root, resp.Deferred, report(ctx, resp.Diagnostics))
}

// answer returns the object that a lookup must end with, wholly known.
func answer(wire *tfprotov6.DynamicValue, root *tfschema.Node, deferred *tfprotov6.Deferred, err error) (tfvalue.Value, error) {
	if err != nil {
		return tfvalue.Null(), err
	}
	v, err := decode(wire, root, tfvalue.Null())
	switch {
	case err != nil:
	case deferred != nil:
		err = errDeferred
	case v.IsNull():
		err = errors.New("the provider found nothing")
	case v.HasUnknown():
		err = errors.New("the provider left values unknown")
	}
	return v, err
}

// Call runs a provider function. The arguments are an object with a field for each parameter, and a
// list for the variadic one.
func (s *Session) Call(
	ctx context.Context, name string, signature *tfschema.Function, arguments tfvalue.Value,
) (tfvalue.Value, error) {
	req := &tfprotov6.CallFunctionRequest{Name: name}
	var paths []tfvalue.Path
	add := func(path tfvalue.Path, argument tfvalue.Value) {
		paths, req.Arguments = append(paths, path), append(req.Arguments, encode(argument))
	}
	for _, parameter := range signature.Parameters {
		add(tfvalue.Path{{Key: parameter.Name}}, arguments.Get(parameter.Name))
	}
	if variadic := signature.Variadic; variadic != nil {
		for i, argument := range arguments.Get(variadic.Name).Elems() {
			add(tfvalue.Path{{Key: variadic.Name}}.Index(i), argument)
		}
	}
	resp, err := s.server.CallFunction(ctx, req)
	if err != nil {
		return tfvalue.Null(), err
	}
	if resp.Error == nil {
		return decode(resp.Result, signature.Return, tfvalue.Null())
	}
	failure := Diagnostic{Summary: resp.Error.Text}
	if i := resp.Error.FunctionArgument; i != nil && *i >= 0 && *i < int64(len(paths)) {
		failure.Path = paths[*i]
	}
	return tfvalue.Null(), Diagnostics{failure}
}
