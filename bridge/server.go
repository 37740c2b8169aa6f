package bridge

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/bridge/internal/assets"
	"github.com/planbridge/planbridge/bridge/internal/pages"
	"github.com/planbridge/planbridge/bridge/internal/secrecy"
	"github.com/planbridge/planbridge/internal/pulumi/enginelog"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/prc"
)

type server struct {
	pulumirpc.UnimplementedResourceProviderServer

	pkg    Package
	toggle toggle
	log    *enginelog.Logger
	// redactor knows the secrets that any call has seen.
	redactor  secrecy.Redactor
	settings  atomic.Pointer[settings]
	refreshes refreshes
	run       runMemory
	files     assets.Store
	// toDeleteFirst has the pending.Object that a Diff said to delete ahead of its replacement, by URN.
	toDeleteFirst sync.Map
	// imported has as its keys the URNs that were imported, until their Diff.
	imported sync.Map
	// failedCreates has this run's failedCreate of each URN.
	failedCreates   sync.Map
	engine          engine
	recordsWritable func() error
	// toldOfPreviews says that the engine marks each Invoke of a preview.
	toldOfPreviews atomic.Bool
	listings       pages.Store[*pulumirpc.ListResponse_Result]

	// callsByGoroutine has the running calls that have claimed theirs.
	callsByGoroutine sync.Map

	start func() (*upstream, error)

	mutex   sync.Mutex
	started *upstream
	running map[*call]context.CancelFunc
}

// upstream is the provider once it runs.
type upstream struct {
	shapes   *shape.Package
	session  *prc.Session
	provider *ask.Provider
}

func newServer(pkg Package, chosen toggle) *server {
	s := &server{pkg: pkg, toggle: chosen, running: map[*call]context.CancelFunc{}}
	s.log = enginelog.New(s.redactor.Redact)
	s.start = sync.OnceValues(s.startUpstream)
	s.recordsWritable = sync.OnceValue(pending.CheckWritable)
	instances.Store(&s.redactor, nil)
	return s
}

func (s *server) startUpstream() (*upstream, error) {
	source := seam.Unseal(s.pkg.Upstream)
	if source == nil {
		return nil, errors.New("the package has no Upstream")
	}
	instance, err := source.Start(context.Background(), seam.Options{
		Log:     s.logOutsideCalls,
		Classic: s.wantsClassic,
	})
	if err != nil {
		return nil, err
	}
	instance.Close = sync.OnceFunc(instance.Close)
	started := &upstream{provider: ask.New(instance)}
	if started.shapes, err = s.pkg.shape(instance.Catalog); err == nil {
		started.session, err = prc.Start(context.Background(), seam.Started(instance))
	}
	if err != nil {
		instance.Close()
		return nil, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.started = started
	return s.started, nil
}

// Handshake learns where the engine is, and tells it what the bridge accepts.
func (s *server) Handshake(
	_ context.Context, req *pulumirpc.ProviderHandshakeRequest,
) (*pulumirpc.ProviderHandshakeResponse, error) {
	s.toldOfPreviews.Store(req.GetInvokeWithPreview())
	resp := &pulumirpc.ProviderHandshakeResponse{AcceptSecrets: true, SupportsAutonamingConfiguration: true}
	if req.GetEngineAddress() == "" {
		return resp, nil
	}
	return resp, s.log.Connect(req.GetEngineAddress())
}

// Attach is how an engine introduces itself to a provider that it did not start.
func (s *server) Attach(_ context.Context, req *pulumirpc.PluginAttach) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, s.log.Connect(req.GetAddress())
}

// GetPluginInfo returns the package's version.
func (s *server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: s.pkg.Version}, nil
}

// Cancel cancels the context of every running call, each of which still reports its own result. The
// engine also sends it at a normal end, and an attached server goes on to serve later runs.
func (s *server) Cancel(ctx context.Context, _ *emptypb.Empty) (*emptypb.Empty, error) {
	s.mutex.Lock()
	started, busy := s.started, len(s.running) > 0
	for _, cancel := range s.running {
		cancel()
	}
	s.mutex.Unlock()

	switch {
	case started == nil:
	case busy:
		s.stop(ctx, started)
	default:
		s.closeEphemerals(started)
	}
	enginelog.FlushPrints() // the engine may kill the plugin next
	s.log.Flush()
	return &emptypb.Empty{}, nil
}

// stopGrace is how long a provider has to say that it will stop. Its calls may take longer to end.
const stopGrace = 2 * time.Second

func (s *server) stop(ctx context.Context, started *upstream) {
	answer := make(chan error, 1)
	go func() { answer <- started.provider.Stop(ctx) }()
	select {
	case err := <-answer:
		s.warnOfFailure("stopping the provider", err)
	case <-time.After(stopGrace):
		s.warnOfFailure("stopping the provider", errors.New("it does not answer"))
	}
}

// Close ends the upstream provider.
func (s *server) Close() {
	s.mutex.Lock()
	started := s.started
	s.mutex.Unlock()
	s.files.Close() // first, as the provider may never end
	if started != nil {
		s.closeEphemerals(started)
		started.session.Close()
	}
	enginelog.FlushPrints()
	s.log.Close()
	instances.Delete(&s.redactor)
}

func (s *server) closeEphemerals(started *upstream) {
	s.warnOfFailure("closing an ephemeral resource", started.provider.CloseEphemerals(context.Background()))
}

func (s *server) warnOfFailure(doing string, err error) {
	if err != nil {
		s.log.Say(pulumirpc.LogSeverity_WARNING, "", doing+" failed: "+err.Error())
	}
}
