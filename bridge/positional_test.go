package bridge

import (
	"context"
	"os"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/prc/protocol"
)

// echoes has functions that return their first argument.
type echoes struct{ tfprotov6.ProviderServer }

func (echoes) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	echo := func(typ tftypes.Type) *tfprotov6.Function {
		return &tfprotov6.Function{
			Parameters:        []*tfprotov6.FunctionParameter{{Name: "value", Type: typ}},
			VariadicParameter: &tfprotov6.FunctionParameter{Name: "extra", Type: tftypes.String},
			Return:            &tfprotov6.FunctionReturn{Type: typ},
		}
	}
	return &tfprotov6.GetProviderSchemaResponse{Functions: map[string]*tfprotov6.Function{
		"echo_words": echo(tftypes.List{ElementType: tftypes.String}),
		"echo_tag":   echo(tftypes.Object{AttributeTypes: map[string]tftypes.Type{"dog_name": tftypes.String}}),
	}}, nil
}

func (echoes) GetResourceIdentitySchemas(
	context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (echoes) CallFunction(_ context.Context, req *tfprotov6.CallFunctionRequest) (*tfprotov6.CallFunctionResponse, error) {
	return &tfprotov6.CallFunctionResponse{Result: req.Arguments[0]}, nil
}

// echoesOnThePeer is how pulumi-terraform-bridge spells them.
const echoesOnThePeer = `{"name": "pet", "functions": {
	"pet:index/echoWords:echoWords": {
		"inputs": {"required": ["value"], "properties": {
			"value": {"type": "array", "items": {"type": "string"}}, "extra": {"type": "array", "items": {"type": "string"}}}},
		"multiArgumentInputs": ["value", "extra"], "outputs": {"type": "array", "items": {"type": "string"}}},
	"pet:index/echoTag:echoTag": {
		"inputs": {"required": ["value"], "properties": {
			"value": {"$ref": "#/types/pet:index/echoTagValue:echoTagValue"}, "extra": {"type": "array", "items": {"type": "string"}}}},
		"multiArgumentInputs": ["value", "extra"],
		"outputs": {"type": "object", "properties": {"dogName": {"type": "string"}}, "required": ["dogName"]}}},
	"types": {"pet:index/echoTagValue:echoTagValue": {"type": "object", "properties": {"dogName": {"type": "string"}}, "required": ["dogName"]}}}`

func TestThePeersPositionalFunctionsStaySo(t *testing.T) {
	t.Chdir(t.TempDir())
	clitest.Check(t, os.WriteFile("old.json", []byte(echoesOnThePeer), 0o644))
	pkg := Package{Name: "pet", Upstream: protocol.New6(func() tfprotov6.ProviderServer { return echoes{} })}
	wantCommand(t, pkg, []string{"compare", "old.json"}, 1, `Functions["echo_tag"].Positional = true`, `Functions["echo_words"].Positional = true`)
	wantCommand(t, pkg, []string{"lock", "--from", "old.json"}, 0)
	pkg.Lock = readSaved(t, defaultLockFile)
	wantFromKennel(t, "the comparison", wantCommand(t, pkg, []string{"compare", "old.json"}, 0), "Nothing breaks.\n")

	server := New(pkg)
	defer server.Close()
	for _, c := range []struct{ token, arguments, want string }{
		{"echoWords", `{"value": ["a"], "extra": ["b"]}`, `{"result": ["a"]}`},
		{"echoTag", `{"value": {"dogName": "rex"}}`, `{"dogName": "rex"}`},
		{"echoTag", `{"value": {"dogName": "rex"}, "extra": [{"!": "hush"}]}`, `{"dogName": {"!": "rex"}}`},
	} {
		resp, err := server.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: "pet:index/" + c.token + ":" + c.token, Args: petObject(t, c.arguments)})
		clitest.Check(t, err)
		shapetest.WantProperty(t, structpb.NewStructValue(resp.GetReturn()), c.want)
	}
}
