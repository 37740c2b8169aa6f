package functions

import (
	"context"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/prc/protocol"
)

var (
	tag   = tftypes.Object{AttributeTypes: map[string]tftypes.Type{"dog_name": tftypes.String, "phones": tftypes.Set{ElementType: tftypes.Number}}}
	lists = tftypes.Map{ElementType: tftypes.Tuple{ElementTypes: []tftypes.Type{tftypes.Bool, tftypes.List{ElementType: tftypes.String}}}}
)

var declared = map[string]shim.Function{
	"read_tag": {Parameters: []shim.FunctionParameter{{Name: "raw_text", Type: tftypes.String, Description: "The text."}}, Return: tag},
	"dog_years": {
		Parameters:        []shim.FunctionParameter{{Name: "factor", Type: tftypes.Number, AllowNullValue: true}, {Name: "tag", Type: tag}},
		VariadicParameter: &shim.FunctionParameter{Name: "age", Type: tftypes.DynamicPseudoType},
		Return:            lists, Description: "Converts ages.", DeprecationMessage: "Ask a vet.",
	},
	"today": {Return: tftypes.String},
}

// calculator declares those functions, and one that the package omits.
type calculator struct{ tfprotov6.ProviderServer }

func (calculator) GetProviderSchema(context.Context, *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	parameter := func(p shim.FunctionParameter) *tfprotov6.FunctionParameter {
		return &tfprotov6.FunctionParameter{Name: p.Name, Type: p.Type, AllowNullValue: p.AllowNullValue, Description: p.Description}
	}
	functions := map[string]*tfprotov6.Function{"hidden": {Return: &tfprotov6.FunctionReturn{Type: tftypes.Bool}}}
	for name, f := range declared {
		function := &tfprotov6.Function{Return: &tfprotov6.FunctionReturn{Type: f.Return}, Description: f.Description, DeprecationMessage: f.DeprecationMessage}
		for _, p := range f.Parameters {
			function.Parameters = append(function.Parameters, parameter(p))
		}
		if f.VariadicParameter != nil {
			function.VariadicParameter = parameter(*f.VariadicParameter)
		}
		functions[name] = function
	}
	return &tfprotov6.GetProviderSchemaResponse{Functions: functions}, nil
}

func (calculator) GetResourceIdentitySchemas(
	context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

// peersMapping sheds the methods of the whole, which would link all of pulumi-terraform-bridge.
type peersMapping info.MarshallableProvider

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestThePeerReadsOurFunctionsFromTheMapping(t *testing.T) {
	server := bridge.New(bridge.Package{
		Name: "pet", Version: "1.0.0", Upstream: protocol.New6(func() tfprotov6.ProviderServer { return calculator{} }),
		Functions: map[string]override.Function{
			"read_tag": {Positional: true}, "dog_years": {Token: "pet:vet/age:age", Positional: true}, "hidden": {Omit: true},
		},
	})
	defer server.Close()
	var mapping peersMapping
	served := must(server.GetMapping(t.Context(), &pulumirpc.GetMappingRequest{Key: "terraform", Provider: "pet"}))
	must(0, json.Unmarshal(served.GetData(), &mapping))
	if diff := cmp.Diff(declared, mapping.Provider.Unmarshal().Functions(), cmp.Comparer(func(a, b tftypes.Type) bool { return a.Equal(b) })); diff != "" {
		t.Error(diff)
	}

	// A reader goes on from the mapping's token to the schema, which Pulumi's own binder must take.
	var spec pschema.PackageSpec
	must(0, json.Unmarshal([]byte(must(server.GetSchema(t.Context(), &pulumirpc.GetSchemaRequest{})).GetSchema()), &spec))
	bound := must(pschema.ImportSpec(spec, nil, pschema.NewNullLoader(), pschema.ValidationOptions{}))
	got := map[string]string{}
	for name, f := range mapping.Functions {
		function, ok := bound.GetFunction(string(f.Unmarshal().Tok))
		if !ok {
			t.Fatalf("the schema has no %s", f.Tok)
		}
		got[name] = signature(function)
	}
	want := map[string]string{
		"read_tag":  "pet:index/readTag:readTag(rawText) {dogName phones}",
		"dog_years": "pet:vet/age:age(factor tag ages?) Map<Array<pulumi:pulumi:Any>>",
		"today":     "pet:index/today:today() {result}",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func signature(f *pschema.Function) string {
	names := func(object *pschema.ObjectType) (list string) {
		for i, property := range object.Properties {
			if i > 0 {
				list += " "
			}
			if list += property.Name; !property.IsRequired() {
				list += "?"
			}
		}
		return list
	}
	arguments, result := "", f.ReturnType.String()
	if f.MultiArgumentInputs {
		arguments = names(f.Inputs)
	}
	if object, ok := f.ReturnType.(*pschema.ObjectType); ok {
		result = "{" + names(object) + "}"
	}
	return f.Token + "(" + arguments + ") " + result
}
