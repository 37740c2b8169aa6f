package bridge

import (
	"context"
	"errors"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Call serves the provider's one method, terraformConfig. It returns the settings in Terraform's spelling, for
// a program to hand to a Terraform module. Each is secret, as providers often flag no credential.
func (s *server) Call(ctx context.Context, req *pulumirpc.CallRequest) (*pulumirpc.CallResponse, error) {
	return handleConfig(ctx, s, "", func(*call) (*pulumirpc.CallResponse, error) {
		if token := pkgschema.TerraformConfigToken(s.pkg.Name); req.GetTok() != token {
			return nil, fmt.Errorf("there is no method %s; the only one is %s", req.GetTok(), token)
		}
		configured := s.settings.Load()
		if configured == nil {
			return nil, errors.New("terraformConfig was called before the provider was configured")
		}
		result := prop.Fields{}
		for i, attribute := range configured.config.Keys() {
			result[attribute] = prop.Secret(convert.Outputs(nil, exactly(configured.config.At(i))))
		}
		return &pulumirpc.CallResponse{Return: &structpb.Struct{Fields: prop.Fields{"result": prop.Object(result)}}}, nil
	})
}

// exactly writes as text each number that Pulumi would round. Terraform reads either.
func exactly(v tfvalue.Value) tfvalue.Value {
	if v.Kind() == tfschema.Number {
		if _, fits := v.Float(); !fits {
			return tfvalue.String(v.Text())
		}
	}
	return v.MapElems(func(_ int, elem tfvalue.Value) tfvalue.Value { return exactly(elem) })
}
