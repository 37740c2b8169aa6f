package tfside

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/tf/seam"
)

// host is one provider instance as Terraform sees it. The protocol names a call's type but not its
// resource, so here every resource has a type name of its own.
type host struct {
	seam.Server
	unserved
	schemas *trace.Schemas
	aliases map[string]target
	// lock guards the phases, which all hosts of a run share.
	lock *sync.Mutex
}

// unserved completes the interface that Terraform is served with. No cross-test leads to its calls.
type unserved struct{ tfprotov6.ProviderServer }

type target struct {
	address string
	phase   *trace.Phase
}

func (t target) typeName() string {
	typeName, _, _ := strings.Cut(t.address, ".")
	return typeName
}

func hostName(a *trace.Actor) string { return fmt.Sprintf("p%d", a.Host) }

// alias returns the type name of a resource. Terraform takes its first word for the provider.
func alias(a *trace.Actor, address string) string {
	return fmt.Sprintf("p%d_c%d_r%d", a.Host, a.Index, slices.Index(a.Addresses, address))
}

// enter turns an alias back into the real type name, and returns the context that records the call.
func (h *host) enter(ctx context.Context, typeName *string) context.Context {
	to := h.aliases[*typeName]
	*typeName = to.typeName()
	return trace.WithSink(ctx, func(call *trace.Call) {
		h.lock.Lock()
		defer h.lock.Unlock()
		resource := to.phase.Resource(to.address)
		resource.Calls = append(resource.Calls, call)
	})
}

func aliased[S any](h *host, byType map[string]*S) map[string]*S {
	byAlias := map[string]*S{}
	for name, to := range h.aliases {
		if schema := byType[to.typeName()]; schema != nil {
			byAlias[name] = schema
		}
	}
	return byAlias
}

func (h *host) GetProviderSchema(
	context.Context, *tfprotov6.GetProviderSchemaRequest,
) (*tfprotov6.GetProviderSchemaResponse, error) {
	return &tfprotov6.GetProviderSchemaResponse{
		ServerCapabilities: h.schemas.ServerCapabilities,
		Provider:           h.schemas.Provider,
		ProviderMeta:       h.schemas.ProviderMeta,
		ResourceSchemas:    aliased(h, h.schemas.ResourceSchemas),
	}, nil
}

func (h *host) GetResourceIdentitySchemas(
	context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{IdentitySchemas: aliased(h, h.schemas.Identities)}, nil
}

func (h *host) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return h.Server.ValidateResourceConfig(h.enter(ctx, &req.TypeName), req)
}

func (h *host) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return h.Server.UpgradeResourceState(h.enter(ctx, &req.TypeName), req)
}

func (h *host) UpgradeResourceIdentity(
	ctx context.Context, req *tfprotov6.UpgradeResourceIdentityRequest,
) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return h.Server.UpgradeResourceIdentity(h.enter(ctx, &req.TypeName), req)
}

func (h *host) PlanResourceChange(
	ctx context.Context, req *tfprotov6.PlanResourceChangeRequest,
) (*tfprotov6.PlanResourceChangeResponse, error) {
	return h.Server.PlanResourceChange(h.enter(ctx, &req.TypeName), req)
}

func (h *host) ApplyResourceChange(
	ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest,
) (*tfprotov6.ApplyResourceChangeResponse, error) {
	name, phase := req.TypeName, h.aliases[req.TypeName].phase
	resp, err := h.Server.ApplyResourceChange(h.enter(ctx, &req.TypeName), req)
	// Terraform does not say which resource a failed call or a failed delete belongs to.
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if resp != nil {
		h.lock.Lock()
		defer h.lock.Unlock()
		for _, d := range resp.Diagnostics {
			if d.Severity == tfprotov6.DiagnosticSeverityError {
				phase.Fail(trace.Message(d.Summary, d.Detail))
			}
		}
	}
	return resp, err
}

func (h *host) ReadResource(
	ctx context.Context, req *tfprotov6.ReadResourceRequest,
) (*tfprotov6.ReadResourceResponse, error) {
	return h.Server.ReadResource(h.enter(ctx, &req.TypeName), req)
}

func (h *host) ImportResourceState(
	ctx context.Context, req *tfprotov6.ImportResourceStateRequest,
) (*tfprotov6.ImportResourceStateResponse, error) {
	name := req.TypeName
	resp, err := h.Server.ImportResourceState(h.enter(ctx, &req.TypeName), req)
	if resp != nil {
		for _, imported := range resp.ImportedResources {
			if imported.TypeName == req.TypeName {
				imported.TypeName = name
			}
		}
	}
	return resp, err
}
