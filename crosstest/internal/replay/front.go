package replay

import (
	"context"
	"slices"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/course"
	"github.com/planbridge/planbridge/crosstest/internal/pulumiside"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// front is one provider instance as the engine sees it. It tells the line what each request is about. Terraform
// goes on with other objects after one has failed to plan, so the engine gets a harmless answer in place of that error.
type front struct {
	bridge.Server
	run  *run
	line *line
}

func (r *run) newFront(of *provider) *front {
	f := &front{run: r, line: &line{schema: of.Schema, replay: r.replay, provider: of}}
	f.line.about = f.unasked
	f.Server = r.session.newBridge(of.kit, f.line)
	return f
}

// unasked is the subject of a call that no request has led to, as the end of an ephemeral resource.
func (f *front) unasked(asked *trace.Exchange) *subject {
	r := f.run
	r.lock.Lock()
	defer r.lock.Unlock()
	var lookups []*course.Lookup
	for _, l := range r.lookups {
		lookups = append(lookups, l.Lookup)
	}
	l := course.OpenLookup(lookups, asked, func(l *course.Lookup) []*trace.Exchange { return r.heard[l.Label] })
	if l == nil {
		l = &course.Lookup{}
	}
	return r.subject(r.main, l.Label, "", l.Calls)
}

// aboutProvider binds the instance to the provider block that a URN names.
func (f *front) aboutProvider(ctx context.Context, urn string) (context.Context, *provider) {
	r := f.run
	if at := slices.IndexFunc(r.providers, func(of *provider) bool { return r.providerURN(of) == urn }); at >= 0 {
		f.line.provider = r.providers[at]
	}
	of := f.line.provider
	return withSubject(ctx, r.subject(r.main, of.name, "", of.Calls[r.walk])), of
}

func (f *front) CheckConfig(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	ctx, of := f.aboutProvider(ctx, req.GetUrn())
	resp, err := f.Server.CheckConfig(ctx, req)
	if refused := pulumiside.Refusal(resp, err); refused != nil {
		f.refuseSettings(of, refused)
		return pulumiside.HarmlessCheck(req), nil
	}
	return resp, nil
}

// refuseSettings notes an error, unless Terraform has had no settings to refuse: it validates and calls functions
// without them.
func (f *front) refuseSettings(of *provider, err error) {
	if settings := of.Settings(course.Applying); settings != nil && (settings.Method == trace.Configure || len(settings.Errors) > 0) {
		f.run.stop(f.run.main, of.name, err)
	}
}

func (f *front) DiffConfig(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	ctx, _ = f.aboutProvider(ctx, req.GetUrn())
	return f.Server.DiffConfig(ctx, req)
}

func (f *front) Configure(ctx context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	ctx, of := f.aboutProvider(ctx, req.GetUrn())
	resp, err := f.Server.Configure(ctx, req)
	if err != nil {
		f.refuseSettings(of, err)
		return pulumiside.HarmlessConfigure(), nil
	}
	return resp, nil
}

func (f *front) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	r := f.run
	var l *lookup
	r.locked(func() { l = r.invoking })
	return f.Server.Invoke(withSubject(ctx, r.subject(r.main, l.Label, "Invoke", l.Calls)), req)
}

// request is one of the engine's about an object.
type request struct {
	*object
	phase *trace.Phase
}

// forward sends a request to the bridge, unless an error has stopped its object.
func forward[Request interface{ GetUrn() string }, Response any](
	ctx context.Context, f *front, name string, req Request, handle func(context.Context, Request) (*Response, error),
) (about request, resp *Response, err error) {
	r := f.run
	about = request{r.objectNamed(prop.ParseURN(req.GetUrn()).Name), r.main}
	r.locked(func() {
		if err = r.stopped[about.Address]; r.refreshing && (name == "Read" || name == "Diff") {
			about.phase = r.refresh
		}
	})
	if err != nil {
		return about, nil, err
	}
	recorded := slices.Concat(about.Calls[r.walk], about.Calls[1-r.walk])
	resp, err = handle(withSubject(ctx, r.subject(about.phase, about.Address, name, recorded)), req)
	return about, resp, err
}

func (f *front) stops(about request, err error) bool {
	return f.run.stop(about.phase, about.Address, err)
}

func (f *front) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	about, resp, err := forward(ctx, f, "Check", req, f.Server.Check)
	if f.run.verb == "import" {
		return resp, err // the engine only warns of inputs that an import could not read
	}
	if f.stops(about, pulumiside.Refusal(resp, err)) {
		return pulumiside.HarmlessCheck(req), nil
	}
	return resp, nil
}

func (f *front) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	about, resp, err := forward(ctx, f, "Diff", req, f.Server.Diff)
	if f.stops(about, err) {
		return pulumiside.HarmlessDiff(), nil
	}
	f.run.locked(func() {
		into := about.phase.Resource(about.Address)
		into.DiffRequest, into.DiffResponse = req, resp
		into.Shape, into.Forcing = about.shape.Root, pulumiside.Forcing(about.shape.Root, resp)
	})
	return resp, nil
}

func (f *front) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	about, resp, err := forward(ctx, f, "Read", req, f.Server.Read)
	if err == nil && resp.GetId() == "" && about.entry == nil {
		err = pulumiside.NotFound(req)
	}
	if f.stops(about, err) {
		return pulumiside.HarmlessRead(req), nil
	}
	resp.RefreshBeforeUpdate = false // the recording says when to refresh
	f.run.locked(func() {
		if into := about.phase.Resource(about.Address); resp.GetId() != "" {
			pulumiside.NoteOutputs(into, about.shape.Root, resp.GetProperties())
			pulumiside.NoteExposed(into, about.shape.Root, req.GetProperties(), nil)
		}
	})
	return resp, nil
}

func (f *front) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	about, resp, err := forward(ctx, f, "Create", req, f.Server.Create)
	if req.GetPreview() && f.stops(about, err) {
		return &pulumirpc.CreateResponse{}, nil
	}
	return resp, f.failed(about, err)
}

func (f *front) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	about, resp, err := forward(ctx, f, "Update", req, f.Server.Update)
	if req.GetPreview() && f.stops(about, err) {
		return &pulumirpc.UpdateResponse{}, nil
	}
	return resp, f.failed(about, err)
}

func (f *front) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	about, resp, err := forward(ctx, f, "Delete", req, f.Server.Delete)
	return resp, f.failed(about, err)
}

// failed notes the error of an operation, which the engine gets too.
func (f *front) failed(about request, err error) error {
	if err != nil {
		f.run.locked(func() { f.run.fail(about.phase, about.Address, err) })
	}
	return err
}
