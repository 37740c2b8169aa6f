package crosstest_test

import (
	"context"
	"log"
	"os"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/identityschema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/binary"
	"github.com/planbridge/planbridge/prc/protocol"
)

// TestMain also makes this binary a provider executable on protocol 6.
func TestMain(m *testing.M) {
	if os.Getenv("TF_PLUGIN_MAGIC_COOKIE") == "" {
		m.Run()
	} else if err := tf6server.Serve("example.com/test/nest", providerserver.NewProtocol6(nests{})); err != nil {
		log.Fatal(err)
	}
}

func TestEveryKindOfProviderMatchesTerraform(t *testing.T) {
	self, err := os.Executable()
	clitest.Check(t, err)
	nest := func(name string, upstream prc.Provider) crosstest.Case {
		const eggs = "\n eggs = [{ weight = 1 }, { weight = unknown(2) }]\n roof { angle = 3 }"
		return crosstest.Case{
			Name: name, Package: &bridge.Package{Name: "bird", Version: "1.0.0", Upstream: upstream}, Resource: "bird_nest",
			Steps: []crosstest.Step{
				{HCL: `tree = "oak"`, Import: "nest-1"},
				{HCL: `tree = "oak"` + eggs},
				{Refresh: true},
				{HCL: `tree = "elm"` + eggs},
			},
		}
	}
	random := &bridge.Package{Name: "random", Version: "1.0.0", Upstream: binary.New(clitest.Tool(t, toolchain.RandomProvider))}
	crosstest.Run(clitest.FailsOnLog{TB: t},
		nest("an embedded framework provider", protocol.New6(providerserver.NewProtocol6(nests{}))),
		nest("an executable on protocol 6", binary.New(self)),
		crosstest.Case{
			Name: "an executable on protocol 5", Package: random, Generated: []string{"id", "result"},
			Steps: []crosstest.Step{{HCL: pet("12")}, {HCL: pet("12")}, {Refresh: true}, {HCL: pet("14")}},
		},
		crosstest.Case{
			Name: "an embedded SDKv2 provider, with a program by hand", Package: box("1.0.0", nil), Resource: "x_box",
			Steps: []crosstest.Step{
				{HCL: "\uFEFFsize = unknown(1)\r\nrule {}\r\n", Pulumi: "properties: {size: {fn::unknown: 1}, rules: [{}]}"},
				{
					HCL:    "name = \"b\"\n key = sensitive(\"k\")\n lifecycle { create_before_destroy = true }",
					Pulumi: "{type: 'x:index/box:Box', properties: {name: b, key: {fn::secret: k}}, options: {deleteBeforeReplace: false}}",
				},
				{HCL: "name = unknown(\"c\")\n key = sensitive(\"k\")"},
			},
		})
}

func pet(length string) string {
	return `
resource "random_string" "word" { length = ` + length + ` }
resource "random_pet" "pet" { keepers = { word = "with ${random_string.word.result}" } }`
}

type nests struct{}

func (nests) Metadata(context.Context, provider.MetadataRequest, *provider.MetadataResponse)    {}
func (nests) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse)          {}
func (nests) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}
func (nests) DataSources(context.Context) []func() datasource.DataSource                        { return nil }

func (nests) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return nest{} }}
}

type nest struct{}

func (nest) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = "bird_nest"
}

func (nest) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	r.Schema = schema.Schema{
		Attributes: map[string]schema.Attribute{
			"id":   schema.StringAttribute{Computed: true},
			"tree": schema.StringAttribute{Required: true, PlanModifiers: []planmodifier.String{stringplanmodifier.RequiresReplace()}},
			"eggs": schema.ListNestedAttribute{Optional: true, NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
				"weight": schema.Int64Attribute{Required: true},
				"shell":  schema.StringAttribute{Optional: true, Computed: true, Default: stringdefault.StaticString("blue")},
			}}},
		},
		Blocks: map[string]schema.Block{
			"roof": schema.SingleNestedBlock{Attributes: map[string]schema.Attribute{"angle": schema.Int64Attribute{Optional: true}}},
			// The importer leaves this null, and the read must get it so.
			"twig": schema.ListNestedBlock{NestedObject: schema.NestedBlockObject{
				Attributes: map[string]schema.Attribute{"length": schema.Int64Attribute{Optional: true}},
			}},
		},
	}
}

func (nest) IdentitySchema(_ context.Context, _ resource.IdentitySchemaRequest, r *resource.IdentitySchemaResponse) {
	r.IdentitySchema.Attributes = map[string]identityschema.Attribute{"number": identityschema.Int64Attribute{RequiredForImport: true}}
}

func (nest) Create(ctx context.Context, q resource.CreateRequest, r *resource.CreateResponse) {
	r.State.Raw = q.Plan.Raw
	r.Diagnostics = append(r.State.SetAttribute(ctx, path.Root("id"), "nest-2"), r.Private.SetKey(ctx, "etag", []byte("1"))...)
	r.Diagnostics.Append(r.Identity.SetAttribute(ctx, path.Root("number"), 2)...)
}

func (nest) Update(ctx context.Context, q resource.UpdateRequest, r *resource.UpdateResponse) {
	r.State.Raw = q.Plan.Raw
	r.Diagnostics = append(r.State.SetAttribute(ctx, path.Root("id"), "nest-1"), r.Private.SetKey(ctx, "etag", []byte("2"))...)
}

func (nest) ImportState(ctx context.Context, q resource.ImportStateRequest, r *resource.ImportStateResponse) {
	r.Diagnostics = append(r.State.SetAttribute(ctx, path.Root("id"), q.ID), r.State.SetAttribute(ctx, path.Root("tree"), "oak")...)
	r.Diagnostics.Append(r.Identity.SetAttribute(ctx, path.Root("number"), 1)...)
}

func (nest) Read(context.Context, resource.ReadRequest, *resource.ReadResponse)       {}
func (nest) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}
