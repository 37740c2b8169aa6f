package framework_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/prc/protocol"
)

// slowZoo has a resource for each way to declare timeouts, and notes those that its operations find.
type slowZoo struct {
	zoo
	mutex sync.Mutex
	found []string
}

func (z *slowZoo) Resources(context.Context) (all []func() resource.Resource) {
	for _, form := range []string{"block", "attribute", "bare"} {
		all = append(all, func() resource.Resource { return sloth{z, form} })
	}
	return append(all, func() resource.Resource { return cage{} })
}

func (z *slowZoo) want(t *testing.T, want ...string) {
	t.Helper()
	z.mutex.Lock()
	defer z.mutex.Unlock()
	if slices.Sort(z.found); !slices.Equal(z.found, want) {
		t.Errorf("the provider found %q, want %q", z.found, want)
	}
	z.found = nil
}

type sloth struct {
	*slowZoo
	form string
}

func (s sloth) Metadata(_ context.Context, _ resource.MetadataRequest, r *resource.MetadataResponse) {
	r.TypeName = "zoo_" + s.form
}

func (s sloth) Schema(_ context.Context, _ resource.SchemaRequest, r *resource.SchemaResponse) {
	duration := schema.StringAttribute{Optional: true, Description: "A duration."}
	if s.form == "bare" { // which cannot be told from SDKv2's, and so is no property
		duration.Description = ""
	}
	operations := map[string]schema.Attribute{"create": duration, "read": duration, "update": duration, "delete": duration}
	r.Schema.Attributes = map[string]schema.Attribute{"mood": schema.StringAttribute{Optional: true}}
	if s.form == "attribute" {
		r.Schema.Attributes["timeouts"] = schema.SingleNestedAttribute{Optional: true, Attributes: operations}
	} else {
		r.Schema.Blocks = map[string]schema.Block{"timeouts": schema.SingleNestedBlock{Attributes: operations}}
	}
}

func (s sloth) look(ctx context.Context, in tfsdk.State, operation string) {
	var timeout types.String
	in.GetAttribute(ctx, path.Root("timeouts").AtName(operation), &timeout)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.found = append(s.found, strings.TrimSpace(s.form+" "+operation+" "+timeout.ValueString()))
}

func (s sloth) Create(ctx context.Context, q resource.CreateRequest, r *resource.CreateResponse) {
	s.look(ctx, tfsdk.State(q.Plan), "create")
	r.State.Raw = q.Plan.Raw
}

func (s sloth) Update(ctx context.Context, q resource.UpdateRequest, r *resource.UpdateResponse) {
	s.look(ctx, tfsdk.State(q.Plan), "update")
	r.State.Raw = q.Plan.Raw
}

func (s sloth) Read(ctx context.Context, q resource.ReadRequest, _ *resource.ReadResponse) {
	s.look(ctx, q.State, "read")
}

func (s sloth) Delete(ctx context.Context, q resource.DeleteRequest, _ *resource.DeleteResponse) {
	s.look(ctx, q.State, "delete")
}

func (z *slowZoo) pkg() bridge.Package {
	return bridge.Package{Name: "zoo", Version: "1.0.0", Upstream: protocol.New6(func() tfprotov6.ProviderServer {
		return providerserver.NewProtocol6(z)()
	})}
}

func TestCustomTimeoutsReachFrameworkResourcesAndAreNoChange(t *testing.T) {
	t.Parallel()
	z, stack := &slowZoo{}, clitest.New(t)
	stack.Attach("zoo", func() (pulumirpc.ResourceProviderServer, error) { return bridge.New(z.pkg()), nil })
	const program = `
resources:
  block: {type: "zoo:Block", properties: {mood: %[1]s, timeouts: {create: 1m, update: 2m}}, options: {customTimeouts: {create: 90m}}}
  attribute: {type: "zoo:Attribute", properties: {mood: %[1]s}, options: {customTimeouts: {create: 1h, update: 2h, delete: 3h}}}
  bare: {type: "zoo:Bare", properties: {mood: %[1]s}, options: {customTimeouts: {update: 5s, delete: 6s}}}
  cage: {type: "zoo:Cage", properties: {cageTitle: c}, options: {customTimeouts: {create: 1h}}}
`
	created := stack.Up(fmt.Sprintf(program, "calm"))
	z.want(t, "attribute create 1h0m0s", "bare create", "block create 1h30m0s")
	if strings.Count(created.Output, "\n    warning: ") != 1 ||
		!strings.Contains(created.Output, "(cage):\n    warning: the custom create timeout has no effect") {
		t.Errorf("want a warning about the cage alone:\n%s", created.Output)
	}
	stored := stack.State().Resources
	if got := fmt.Sprint(stored["block"].Outputs["timeouts"], stored["attribute"].Outputs["timeouts"]); got != "map[create:1m delete:<nil> read:<nil> update:2m] <nil>" {
		t.Errorf("the stored timeouts are %s", got)
	}

	stack.Up(fmt.Sprintf(program, "sleepy"))
	z.want(t, "attribute update 2h0m0s", "bare update 5s", "block update 2m")
	stack.Run("destroy", "--skip-preview")
	z.want(t, "attribute delete 3h0m0s", "bare delete 6s", "block delete")
}

// The YAML host cannot set a read timeout.
func TestAReadTimeoutReachesAFrameworkResource(t *testing.T) {
	z := &slowZoo{}
	server := bridge.New(z.pkg())
	defer server.Close()
	_, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{})
	clitest.Check(t, err)
	made, err := server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn("Block"), Properties: object(t, `{}`)})
	clitest.Check(t, err)
	read, err := server.Read(t.Context(), &pulumirpc.ReadRequest{Urn: urn("Block"), Id: made.GetId(), Properties: made.GetProperties(), Timeout: 30})
	clitest.Check(t, err)
	z.want(t, "block create", "block read 30s")
	if got := read.GetProperties().AsMap()["timeouts"]; got != nil {
		t.Errorf("the read left the timeouts %v", got)
	}
}
