package tfside

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// host is one provider instance as Terraform sees it. The protocol names a call's type but not its
// resource, so here every resource has a type name of its own. All else passes as it is.
type host struct {
	*description
	// connect starts the provider for the first call that needs it.
	connect func() (*stock.Server, error)
	wire    trace.Wire
	aliases map[string]target
	// lock guards the phases, which all hosts of a run share.
	lock *sync.Mutex
}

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

// handle serves any call of Terraform's.
func (h *host) handle(_ any, terraform grpc.ServerStream) error {
	path, _ := grpc.MethodFromServerStream(terraform)
	request, response, err := stock.Messages(path)
	if err != nil {
		return status.Error(codes.Unimplemented, err.Error())
	}
	if err := terraform.RecvMsg(request.Proto()); err != nil {
		return err
	}
	switch request.Call() {
	case "GetProviderSchema":
		for _, name := range []protoreflect.Name{"server_capabilities", "provider", "provider_meta"} {
			if field := response.Field(name); h.schema.Has(field) {
				response.Set(field, h.schema.Get(field))
			}
		}
		h.copyAliased(response, h.schema, "resource_schemas")
	case "GetResourceIdentitySchemas":
		h.copyAliased(response, h.identities, "identity_schemas")
	default:
		if err := h.forward(terraform.Context(), path, request, response); err != nil {
			return err
		}
	}
	return terraform.SendMsg(response.Proto())
}

func (h *host) copyAliased(into, from stock.Message, field protoreflect.Name) {
	byType, byAlias := from.Value(field).Map(), into.Mutable(into.Field(field)).Map()
	for name, to := range h.aliases {
		if schema := byType.Get(protoreflect.ValueOfString(to.typeName()).MapKey()); schema.IsValid() {
			byAlias.Set(protoreflect.ValueOfString(name).MapKey(), schema)
		}
	}
}

// forward turns an alias back into the real type name, and records the call.
func (h *host) forward(ctx context.Context, path string, request, response stock.Message) error {
	provider, err := h.connect()
	if err != nil {
		return err
	}
	send := func() (stock.Message, error) {
		return response, provider.Conn.Invoke(ctx, path, request.Proto(), response.Proto())
	}
	if request.Field("type_name") == nil {
		return h.wire.Record(ctx, request, send)
	}
	name := request.Value("type_name").String()
	to := h.aliases[name]
	request.SetText("type_name", to.typeName())
	err = h.wire.Record(trace.WithSink(ctx, func(call *trace.Call) {
		h.lock.Lock()
		defer h.lock.Unlock()
		resource := to.phase.Resource(to.address)
		resource.Calls = append(resource.Calls, call)
	}), request, send)

	// Terraform does not say which resource a failed call or a failed delete belongs to.
	switch call := request.Call(); {
	case err != nil && call == "ApplyResourceChange":
		return fmt.Errorf("%s: %w", name, err)
	case call == "ApplyResourceChange":
		h.lock.Lock()
		defer h.lock.Unlock()
		for _, message := range trace.ErrorsIn(response) {
			to.phase.Fail(message)
		}
	case call == "ImportResourceState":
		for _, imported := range response.Parts("imported_resources") {
			if imported.Value("type_name").String() == to.typeName() {
				imported.SetText("type_name", name)
			}
		}
	}
	return err
}
