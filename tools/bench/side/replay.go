package side

import (
	"context"
	"fmt"
	"io"
	"log"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/prc/protocol"
)

// replay records the first request of each kind, and from then on does half of the work: the SDK's
// half for Floor, and the bridge's for Own.
type replay struct {
	bridge.Server
	side Side

	mutex   sync.Mutex
	tape    *tape
	records map[kind]*record
}

// kind is a method, and a URN without its final number.
type kind struct{ method, urn string }

type record struct {
	calls  []sdkCall
	answer proto.Message
}

// terraformCalls is what Terraform asks of the SDK for each step, with refresh off. A recording that
// differs is refused, so the floor cannot rise with a needless call of the bridge's.
var terraformCalls = map[string][]string{
	"Check":  {"validate"},
	"Diff":   {"upgrade", "plan"},
	"Create": {"plan", "apply"},
	"Update": {"upgrade", "plan", "apply"},
	"Delete": {"upgrade", "apply"},
}

func newReplay(side Side, pkg bridge.Package, provider *schema.Provider) *replay {
	t := &tape{ProviderServer: provider.GRPCProvider()}
	pkg.Upstream = protocol.New5(func() tfprotov5.ProviderServer { return t })
	return &replay{Server: bridge.New(pkg), side: side, tape: t, records: map[kind]*record{}}
}

type request interface{ GetUrn() string }

func serveStep[Request request, Response proto.Message](
	ctx context.Context, r *replay, method string, handle func(context.Context, Request) (Response, error), req Request,
) (resp Response, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	key := kind{method, strings.TrimRight(req.GetUrn(), "0123456789")}
	known := r.records[key]
	switch {
	case known == nil:
		r.tape.recorded, r.tape.toPlay = nil, nil
		resp, err = handle(ctx, req)
		r.records[key] = &record{r.tape.recorded, resp}
		if r.side == Floor {
			log.SetOutput(io.Discard) // the bridge would pass the provider's lines on
		}
		if err == nil && !slices.EqualFunc(r.tape.recorded, terraformCalls[method], sdkCall.is) {
			err = fmt.Errorf("%s made the calls %v, and Terraform makes %v", method, r.tape.recorded, terraformCalls[method])
		}
		return resp, err
	case r.side == Own:
		r.tape.toPlay = known.calls
		return handle(ctx, req)
	}
	for _, call := range known.calls {
		if err := call.again(ctx); err != nil {
			return resp, err
		}
	}
	return known.answer.(Response), nil
}

func (r *replay) Check(ctx context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	resp, err := serveStep(ctx, r, "Check", r.Server.Check, req)
	if r.side == Floor {
		resp = &pulumirpc.CheckResponse{Inputs: req.GetNews(), Failures: resp.GetFailures()}
	}
	return resp, err
}

func (r *replay) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return serveStep(ctx, r, "Diff", r.Server.Diff, req)
}

func (r *replay) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	return serveStep(ctx, r, "Create", r.Server.Create, req)
}

func (r *replay) Update(ctx context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	return serveStep(ctx, r, "Update", r.Server.Update, req)
}

func (r *replay) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	return serveStep(ctx, r, "Delete", r.Server.Delete, req)
}

// GetPluginInfo also tells how much the process has allocated.
func (r *replay) GetPluginInfo(ctx context.Context, req *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if err := grpc.SetTrailer(ctx, metadata.Pairs(AllocatedTrailer, strconv.FormatUint(stats.TotalAlloc, 10))); err != nil {
		return nil, err
	}
	return r.Server.GetPluginInfo(ctx, req)
}
