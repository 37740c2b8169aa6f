package imports_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/casegen"
	generated "github.com/planbridge/planbridge/internal/fixture/casegen/framework"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

var (
	importsFlag     = flag.Int("imports", 150, "how many generated cases of each kind of provider to import")
	firstImportFlag = flag.Int("first-import", 0, "the seed of the first of them")
)

// An object's own program shows that inputs exist which have an empty preview and create it, so its
// import must find some.
func TestImportsOfGeneratedObjectsHaveAnEmptyPreviewAndCreateThemAgain(t *testing.T) {
	for name, kind := range map[string]struct {
		draw     func(seed int) casegen.Case
		provider func(casegen.Case) prc.Provider
		legacy   bool
	}{
		"embedded SDKv2": {casegen.SDK, embeddedOf, true},
		// Like an executable's, this schema shows no ForceNew, and no flags on blocks or inside attributes.
		"SDKv2 by protocol": {casegen.SDK, func(c casegen.Case) prc.Provider {
			return protocol.New5(func() tfprotov5.ProviderServer { return importable(c).GRPCProvider() })
		}, true},
		"framework": {casegen.Framework, frameworkOf, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			counts := map[outcome]int{}
			for seed := *firstImportFlag; seed < *firstImportFlag+*importsFlag; seed++ {
				c := kind.draw(seed)
				counts[reimport(t, c, kind.provider(c), kind.legacy)]++
			}
			if t.Log(counts); counts[same] < *importsFlag/2 || counts[garbled] > *importsFlag/40 {
				t.Errorf("too few cases prove anything: %v", counts)
			}
		})
	}
}

func TestImportsKeepWhatOnlySeemsNeedless(t *testing.T) {
	for name, kept := range map[string]struct {
		of     casegen.Case
		legacy bool
	}{
		"a block whose default would fill in a null":     {casegen.Framework(1089), false},
		"empty text in a computed field of any type":     {casegen.Framework(4348), false},
		"an empty map without which the set is replaced": {casegen.SDK(2861), true},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			provider := frameworkOf
			if kept.legacy {
				provider = embeddedOf
			}
			if got := reimport(t, kept.of, provider(kept.of), kept.legacy); got != same {
				t.Errorf("the outcome is %q", got)
			}
		})
	}
}

func embeddedOf(c casegen.Case) prc.Provider {
	return sdkv2.New(func() *schema.Provider { return importable(c) })
}

func frameworkOf(c casegen.Case) prc.Provider {
	return protocol.New6(func() tfprotov6.ProviderServer { return &remembering{ProviderServer: generated.Server(0, c)} })
}

// readsBack is false where the import can find null for a value that the program must set: SDKv2 keeps
// no write-only value and no empty string, and a flattened list cannot be empty.
func readsBack(c casegen.Case, legacy bool) bool {
	var loses func(*casegen.Field) bool
	loses = func(f *casegen.Field) bool {
		return f.Is.Any(casegen.Required) && f.Is.Any(casegen.WriteOnly|casegen.Single) ||
			f.Elem != nil && loses(f.Elem) || slices.ContainsFunc(f.Fields, loses)
	}
	return !loses(c.RootAt(0)) && (!legacy || !strings.Contains(c.HCL(0), `""`))
}

// importable is a case's provider, whose importer finds the object that it created.
func importable(c casegen.Case) *schema.Provider {
	p := casegen.SDKProvider(0, c)
	r := p.ResourcesMap[c.Type()]
	var made *terraform.InstanceState
	create := r.CreateContext
	r.CreateContext = func(ctx context.Context, d *schema.ResourceData, meta any) diag.Diagnostics {
		defer func() { made = d.State() }()
		return create(ctx, d, meta)
	}
	r.ReadContext = schema.NoopContext
	r.Importer = &schema.ResourceImporter{StateContext: func(context.Context, *schema.ResourceData, any) ([]*schema.ResourceData, error) {
		return []*schema.ResourceData{r.Data(made)}, nil
	}}
	return p
}

// remembering is a provider whose importer finds the object that it last created, and whose read keeps it.
type remembering struct {
	tfprotov6.ProviderServer
	made *tfprotov6.ApplyResourceChangeResponse
}

func (r *remembering) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (_ *tfprotov6.ApplyResourceChangeResponse, err error) {
	r.made, err = r.ProviderServer.ApplyResourceChange(ctx, req)
	return r.made, err
}

func (r *remembering) ImportResourceState(
	_ context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	return &tfprotov6.ImportResourceStateResponse{ImportedResources: []*tfprotov6.ImportedResource{
		{TypeName: req.TypeName, State: r.made.NewState, Identity: r.made.NewIdentity},
	}}, nil
}

func (r *remembering) ReadResource(_ context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return &tfprotov6.ReadResourceResponse{NewState: req.CurrentState, NewIdentity: req.CurrentIdentity}, nil
}

// firstProgram returns the URN and the inputs of a case's first step.
func firstProgram(t *testing.T, pkg bridge.Package, c casegen.Case) (string, *structpb.Struct) {
	t.Helper()
	instance, err := trace.Start(t.Context(), seam.Unseal(pkg.Upstream))
	clitest.Check(t, err)
	defer instance.Close()
	shapes, err := shape.NewPackage(instance.Catalog, shape.Rules{Name: pkg.Name})
	clitest.Check(t, err)
	typ, err := shapes.Types(shape.Resource)[0].Shape()
	clitest.Check(t, err)
	file, err := hclstep.Parse("step", c.HCL(0))
	clitest.Check(t, err)
	registration, err := hclstep.NewScope(nil, false).Resource(typ.Root, file.Resources[0])
	clitest.Check(t, err)
	return "urn:pulumi:test::test::" + typ.Token + "::it", registration.Inputs
}

type outcome string

const (
	// unfit is for a case whose own program fails, has a preview that is not empty, or cannot be read back.
	unfit   outcome = "unfit"
	same    outcome = "same"
	differs outcome = "differs"
	// garbled is for a create that did not keep what it was given. SDKv2 does that to sets within sets.
	garbled outcome = "garbled"
)

// reimport creates a case's object, imports it, destroys it and creates it from the imported inputs.
func reimport(t *testing.T, c casegen.Case, provider prc.Provider, legacy bool) outcome {
	t.Helper()
	if !readsBack(c, legacy) {
		return unfit
	}
	pkg := bridge.Package{Name: casegen.Prefix, Version: "1.0.0", Upstream: provider}
	urn, program := firstProgram(t, pkg, c)
	server, ctx := bridge.New(pkg), t.Context()
	defer server.Close()
	_, err := server.Configure(ctx, &pulumirpc.ConfigureRequest{})
	clitest.Check(t, err)
	if _, err := server.Create(ctx, &pulumirpc.CreateRequest{Urn: urn, Properties: program}); err != nil {
		return unfit
	}
	read, err := server.Read(ctx, &pulumirpc.ReadRequest{Urn: urn, Id: "it"})
	clitest.Check(t, err)

	preview := func(inputs *structpb.Struct) error {
		checked, err := server.Check(ctx, &pulumirpc.CheckRequest{Urn: urn, News: inputs})
		if err != nil || len(checked.GetFailures()) > 0 {
			return errors.Join(err, errors.New(checked.String()))
		}
		diff, err := server.Diff(ctx, &pulumirpc.DiffRequest{
			Urn: urn, Id: read.GetId(), Olds: read.GetProperties(), OldInputs: inputs, News: checked.GetInputs(),
		})
		if diff.GetChanges() != pulumirpc.DiffResponse_DIFF_NONE {
			return errors.Join(err, errors.New(diff.String()))
		}
		return nil
	}
	if preview(program) != nil {
		return unfit
	}
	fail := func(how string, with any) {
		t.Errorf("%s, of %#v,\nhas the outputs %s\nand is imported as %s,\n%s %v",
			c.HCL(0), casegen.Case{Is: c.Is, Fields: c.Fields}, asJSON(t, objectIn(read.GetProperties(), false)), asJSON(t, objectIn(read.GetInputs(), false)), how, with)
	}
	if err := preview(read.GetInputs()); err != nil {
		fail("with the preview", err)
	}
	_, err = server.Delete(ctx, &pulumirpc.DeleteRequest{Urn: urn, Id: read.GetId(), Properties: read.GetProperties()})
	clitest.Check(t, err)
	if _, err := server.Create(ctx, &pulumirpc.CreateRequest{Urn: urn, Properties: read.GetInputs()}); err != nil {
		fail("which creates nothing:", err)
		return differs
	}
	again, err := server.Read(ctx, &pulumirpc.ReadRequest{Urn: urn, Id: "it"})
	clitest.Check(t, err)
	made := objectIn(again.GetProperties(), legacy)
	switch {
	case reflect.DeepEqual(made, objectIn(read.GetProperties(), legacy)):
		return same
	case legacy && !holds(made, objectIn(read.GetInputs(), legacy)):
		return garbled
	}
	fail("which creates another object:", asJSON(t, made))
	return differs
}

// holds reports whether an object has all that some inputs set, in whichever of its elements.
func holds(object, inputs any) bool {
	switch given := inputs.(type) {
	case attributes:
		fields, _ := object.(attributes)
		for name, field := range given {
			if !holds(fields[name], field) {
				return false
			}
		}
		return true
	case []any:
		elems, _ := object.([]any)
		return !slices.ContainsFunc(given, func(elem any) bool {
			return !slices.ContainsFunc(elems, func(made any) bool { return holds(made, elem) })
		})
	}
	return inputs == nil || inputs == object
}

// objectIn returns properties without the envelope, and without secrecy, which an import cannot know of.
// For SDKv2, which reads a zero for whatever is unset, all zeros are alike.
func objectIn(properties *structpb.Struct, zeroIsNull bool) any {
	var plain func(v *structpb.Value) any
	plain = func(v *structpb.Value) any {
		v = prop.Plain(v)
		fields, elems := attributes{}, []any{}
		for name, field := range v.GetStructValue().GetFields() {
			if name != "__planbridge" {
				fields[name] = plain(field)
			}
		}
		for _, elem := range v.GetListValue().GetValues() {
			elems = append(elems, plain(elem))
		}
		switch {
		case len(fields) > 0:
			return fields
		case len(elems) > 0:
			return elems
		case zeroIsNull && v.GetStringValue() == "" && v.GetNumberValue() == 0 && !v.GetBoolValue():
			return nil
		}
		return v.AsInterface()
	}
	return plain(structpb.NewStructValue(properties))
}

func asJSON(t *testing.T, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	clitest.Check(t, err)
	return string(text)
}
