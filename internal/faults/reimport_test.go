package faults_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-sdk/v2/diag"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/terraform"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/casegen"
	"github.com/planbridge/planbridge/internal/clitest"
	"github.com/planbridge/planbridge/internal/cross/hclstep"
	"github.com/planbridge/planbridge/internal/cross/trace"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

const imports = 200

// An object's own program shows that inputs with an empty preview exist, so its import must find some.
func TestImportsOfGeneratedObjectsHaveAnEmptyPreview(t *testing.T) {
	imported := 0
	for seed := range imports {
		if c := casegen.SDK(seed); readsBack(c) && reimport(t, c) {
			imported++
		}
	}
	if imported < imports/4 {
		t.Errorf("only %d of %d objects had anything to demand", imported, imports)
	}
}

// readsBack is false where the import can find null for a value that the program must set: SDKv2 keeps
// no write-only value and no empty string, and a flattened list cannot be empty.
func readsBack(c casegen.Case) bool {
	var loses func(*casegen.Field) bool
	loses = func(f *casegen.Field) bool {
		return f.Is.Any(casegen.Required) && f.Is.Any(casegen.WriteOnly|casegen.Single) ||
			f.Elem != nil && loses(f.Elem) || slices.ContainsFunc(f.Fields, loses)
	}
	return !loses(c.RootAt(0)) && !strings.Contains(c.HCL(0), `""`)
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

// reimport creates and imports a case's object, and reports whether there was anything to demand.
func reimport(t *testing.T, c casegen.Case) bool {
	t.Helper()
	pkg := bridge.Package{Name: casegen.Prefix, Version: "1.0.0", Upstream: sdkv2.New(func() *schema.Provider { return importable(c) })}
	urn, program := firstProgram(t, pkg, c)
	server, ctx := bridge.New(pkg), t.Context()
	defer server.Close()
	_, err := server.Configure(ctx, &pulumirpc.ConfigureRequest{})
	clitest.Check(t, err)
	created, err := server.Create(ctx, &pulumirpc.CreateRequest{Urn: urn, Properties: program})
	if err != nil {
		return false
	}
	read, err := server.Read(ctx, &pulumirpc.ReadRequest{Urn: urn, Id: created.GetId()})
	clitest.Check(t, err)

	preview := func(inputs *structpb.Struct) error {
		checked, err := server.Check(ctx, &pulumirpc.CheckRequest{Urn: urn, Olds: inputs, News: inputs})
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
		return false
	}
	if err := preview(read.GetInputs()); err != nil {
		inputs, _ := read.GetInputs().MarshalJSON()
		outputs, _ := read.GetProperties().MarshalJSON()
		t.Errorf("%#v\nhas the outputs %s\nand is imported as %s, with the preview %v", c, outputs, inputs, err)
	}
	return true
}
