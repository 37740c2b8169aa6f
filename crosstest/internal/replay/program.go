package replay

import (
	"cmp"
	"context"
	"fmt"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/crosstest/internal/course"
	"github.com/planbridge/planbridge/crosstest/internal/hclstep"
	"github.com/planbridge/planbridge/crosstest/internal/outline"
	"github.com/planbridge/planbridge/crosstest/internal/pulumiside"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// program registers a run's providers and objects, one at a time.
type program struct {
	*run
	monitor    pulumirpc.ResourceMonitorClient
	references map[*provider]string
	// blocks has the objects so far of each resource block, and urns the URN of each.
	blocks map[string][]*object
	urns   map[*object]string
}

func (r *run) runProgram(ctx context.Context, monitor pulumirpc.ResourceMonitorClient) {
	r.locked(func() { r.refreshing = false })
	p := &program{r, monitor, map[*provider]string{}, map[string][]*object{}, map[*object]string{}}
	r.written = pulumiside.Program{}
	for _, of := range r.providers {
		p.registerProvider(ctx, of)
	}
	for _, l := range r.lookups {
		p.invoke(ctx, l)
	}
	for _, o := range r.objects {
		if r.isInProgram(o) {
			p.registerObject(ctx, o)
		}
	}
}

// isInProgram is false for an object that is to be deleted, or whose replacement Terraform gave up halfway.
func (r *run) isInProgram(o *object) bool {
	return o.Config(course.Planning) != nil &&
		(r.walk == course.Planning || o.Config(course.Applying) != nil || len(o.Calls[course.Applying]) == 0)
}

func (p *program) register(ctx context.Context, req *pulumirpc.RegisterResourceRequest) *pulumirpc.RegisterResourceResponse {
	req.Custom, req.AcceptSecrets, req.SupportsPartialValues, req.SupportsResultReporting = true, true, true, true
	resp, _ := p.monitor.RegisterResource(ctx, req) // the engine prints why it refuses one
	return resp
}

func (p *program) registerProvider(ctx context.Context, of *provider) {
	settings, err := of.settings(p.walk)
	if err != nil {
		p.locked(func() { p.main.Fail(err.Error()) })
	}
	p.written.Add(of.name, of.token(), "", hclstep.Registration{Inputs: settings}, nil)
	resp := p.register(ctx, &pulumirpc.RegisterResourceRequest{Type: of.token(), Name: of.name, Object: settings})
	p.references[of] = resp.GetUrn() + "::" + cmp.Or(resp.GetId(), prop.Unknown().GetStringValue())
}

func (p *program) invoke(ctx context.Context, l *lookup) {
	p.locked(func() { p.invoking = l })
	resp, err := p.monitor.Invoke(ctx, &pulumirpc.ResourceInvokeRequest{
		Tok: l.shape.Token, Args: l.arguments(), Provider: p.references[l.provider], AcceptResources: true,
	})
	p.locked(func() {
		if refused := pulumiside.Refusal(&pulumirpc.CheckResponse{Failures: resp.GetFailures()}, err); refused != nil {
			p.fail(p.main, l.Label, refused)
		} else {
			pulumiside.NoteOutputs(p.main.Resource(l.Label), cmp.Or(l.shape.Result, l.shape.Root), resp.GetReturn())
		}
	})
}

func (p *program) registerObject(ctx context.Context, o *object) {
	given := o.registration(p.walk)
	req := pulumiside.Request(o.shape.Token, o.Address, given, nil)
	req.Provider = p.references[o.provider]
	if o.entry != nil && p.storedURN(o) != p.session.urn(o.shape.Token, o.Address) {
		req.Aliases = []*pulumirpc.Alias{{Alias: &pulumirpc.Alias_Urn{Urn: p.storedURN(o)}}}
	}
	var needs []string
	for _, block := range o.block.Needs {
		for _, needed := range p.blocks[block] {
			needs = append(needs, needed.Address)
		}
	}
	p.written.Add(o.Address, o.shape.Token, o.provider.name, given, needs)
	req.Dependencies = p.urnsOf(o.block.Needs)
	req.PropertyDependencies = map[string]*pulumirpc.RegisterResourceRequest_PropertyDependencies{}
	for name := range given.Inputs.GetFields() {
		var from []string
		if field := o.shape.Root.Field(name); field != nil {
			from = p.urnsOf(o.block.NeedsOf[field.Schema.Name])
		}
		req.PropertyDependencies[name] = &pulumirpc.RegisterResourceRequest_PropertyDependencies{Urns: from}
	}

	resp := p.register(ctx, req)
	if resp.GetUrn() != "" {
		block := outline.BlockOf(o.Address)
		p.blocks[block], p.urns[o] = append(p.blocks[block], o), resp.GetUrn()
	}
	p.locked(func() { p.noteRegistered(p.main.Resource(o.Address), o, given, resp) })
}

func (p *program) noteRegistered(into *trace.Resource, o *object, given hclstep.Registration, resp *pulumirpc.RegisterResourceResponse) {
	into.Unknowns = pulumiside.HasUnknown(structpb.NewStructValue(given.Inputs))
	if resp != nil && resp.GetResult() == pulumirpc.Result_SUCCESS && p.stopped[o.Address] == nil {
		pulumiside.NoteOutputs(into, o.shape.Root, resp.GetObject())
		pulumiside.NoteExposed(into, o.shape.Root, given.Inputs, given.IgnoreChanges)
	}
}

func (p *program) urnsOf(blocks []string) (urns []string) {
	for _, block := range blocks {
		for _, o := range p.blocks[block] {
			urns = append(urns, p.urns[o])
		}
	}
	return urns
}

// importFile returns what `pulumi import --file` takes.
func (r *run) importFile() importFile {
	file := importFile{NameTable: map[string]string{}}
	for i, o := range r.objects {
		provider := fmt.Sprintf("provider%d", i)
		file.NameTable[provider] = r.providerURN(o.provider)
		file.Resources = append(file.Resources, importSpec{o.shape.Token, fmt.Sprintf("object%d", i), o.Address, o.importID(), provider})
	}
	return file
}

type importFile struct {
	NameTable map[string]string `json:"nameTable"`
	Resources []importSpec      `json:"resources"`
}

type importSpec struct {
	Type        string `json:"type"`
	Name        string `json:"name"`
	LogicalName string `json:"logicalName"`
	ID          string `json:"id"`
	Provider    string `json:"provider"`
}
