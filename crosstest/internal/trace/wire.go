package trace

import (
	"context"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/internal/seam"
)

// Wire records the gRPC calls of one provider instance. It only reads them: the provider gets Terraform's own
// message, and Terraform the provider's.
type Wire struct{ recorder *recorder }

// NewWire returns a recorder that hands each ConfigureProvider call to configured.
func NewWire(schemas *Schemas, configured func(*Call)) Wire {
	return Wire{&recorder{Server: relay{}, Recording: Recording{Schemas: schemas, Configured: configured}}}
}

// Watch makes an embedded provider's own functions add what they see to the call that runs them. It comes
// before the first Record.
func (w Wire) Watch(p *schema.Provider) {
	w.recorder.embedded = true
	w.recorder.watch(p)
}

// Record records a call while send makes it.
func (w Wire) Record(ctx context.Context, q stock.Message, send func() (stock.Message, error)) (err error) {
	r, name := w.recorder, ""
	if q.Field("type_name") != nil {
		name = q.Value("type_name").String()
	}
	switch ctx = context.WithValue(ctx, sendKey{}, send); q.Call() {
	case "Configure", "ConfigureProvider":
		_, err = r.ConfigureProvider(ctx, &v6.ConfigureProviderRequest{Config: dynamic(q.Part("config"))})
	case "ValidateResourceTypeConfig", "ValidateResourceConfig":
		_, err = r.ValidateResourceConfig(ctx, &v6.ValidateResourceConfigRequest{TypeName: name, Config: dynamic(q.Part("config"))})
	case "UpgradeResourceState":
		_, err = r.UpgradeResourceState(ctx, &v6.UpgradeResourceStateRequest{
			TypeName: name, Version: q.Value("version").Int(), RawState: &v6.RawState{JSON: q.Part("raw_state").Value("json").Bytes()},
		})
	case "PlanResourceChange":
		_, err = r.PlanResourceChange(ctx, &v6.PlanResourceChangeRequest{
			TypeName: name, Config: dynamic(q.Part("config")), PriorState: dynamic(q.Part("prior_state")),
			ProposedNewState: dynamic(q.Part("proposed_new_state")), PriorPrivate: q.Value("prior_private").Bytes(),
			PriorIdentity: identity(q.Part("prior_identity")), ProviderMeta: dynamic(q.Part("provider_meta")),
		})
	case "ApplyResourceChange":
		_, err = r.ApplyResourceChange(ctx, &v6.ApplyResourceChangeRequest{
			TypeName: name, Config: dynamic(q.Part("config")), PriorState: dynamic(q.Part("prior_state")),
			PlannedState: dynamic(q.Part("planned_state")), PlannedPrivate: q.Value("planned_private").Bytes(),
			PlannedIdentity: identity(q.Part("planned_identity")), ProviderMeta: dynamic(q.Part("provider_meta")),
		})
	case "ReadResource":
		_, err = r.ReadResource(ctx, &v6.ReadResourceRequest{
			TypeName: name, CurrentState: dynamic(q.Part("current_state")), Private: q.Value("private").Bytes(),
			CurrentIdentity: identity(q.Part("current_identity")), ProviderMeta: dynamic(q.Part("provider_meta")),
		})
	case "ImportResourceState":
		_, err = r.ImportResourceState(ctx, &v6.ImportResourceStateRequest{TypeName: name, ID: q.Value("id").String(), Identity: identity(q.Part("identity"))})
	default:
		_, err = send()
	}
	return err
}

func dynamic(m stock.Message) *v6.DynamicValue {
	return &v6.DynamicValue{MsgPack: m.Value("msgpack").Bytes(), JSON: m.Value("json").Bytes()}
}

func identity(m stock.Message) *v6.ResourceIdentityData {
	return &v6.ResourceIdentityData{IdentityData: dynamic(m.Part("identity_data"))}
}

// ErrorsIn returns the errors of a response.
func ErrorsIn(response stock.Message) (messages []string) {
	for _, d := range response.Parts("diagnostics") {
		if v6.DiagnosticSeverity(d.Value("severity").Enum()) == v6.DiagnosticSeverityError {
			messages = append(messages, Message(d.Value("summary").String(), d.Value("detail").String()))
		}
	}
	return messages
}

type sendKey struct{}

// relay stands behind the recorder. It makes the call of Record, and gives the recorder the answer's state.
type relay struct{ seam.Server }

func answer[Response any](ctx context.Context, read func(stock.Message) *Response) (*Response, error) {
	response, err := ctx.Value(sendKey{}).(func() (stock.Message, error))()
	if err != nil || read == nil {
		return nil, err
	}
	return read(response), nil
}

func (relay) ConfigureProvider(ctx context.Context, _ *v6.ConfigureProviderRequest) (*v6.ConfigureProviderResponse, error) {
	return answer[v6.ConfigureProviderResponse](ctx, nil)
}

func (relay) ValidateResourceConfig(ctx context.Context, _ *v6.ValidateResourceConfigRequest) (*v6.ValidateResourceConfigResponse, error) {
	return answer[v6.ValidateResourceConfigResponse](ctx, nil)
}

func (relay) ImportResourceState(ctx context.Context, _ *v6.ImportResourceStateRequest) (*v6.ImportResourceStateResponse, error) {
	return answer[v6.ImportResourceStateResponse](ctx, nil)
}

func (relay) UpgradeResourceState(ctx context.Context, _ *v6.UpgradeResourceStateRequest) (*v6.UpgradeResourceStateResponse, error) {
	return answer(ctx, func(m stock.Message) *v6.UpgradeResourceStateResponse {
		return &v6.UpgradeResourceStateResponse{UpgradedState: dynamic(m.Part("upgraded_state"))}
	})
}

func (relay) PlanResourceChange(ctx context.Context, _ *v6.PlanResourceChangeRequest) (*v6.PlanResourceChangeResponse, error) {
	return answer(ctx, func(m stock.Message) *v6.PlanResourceChangeResponse {
		return &v6.PlanResourceChangeResponse{PlannedState: dynamic(m.Part("planned_state"))}
	})
}

func (relay) ApplyResourceChange(ctx context.Context, _ *v6.ApplyResourceChangeRequest) (*v6.ApplyResourceChangeResponse, error) {
	return answer(ctx, func(m stock.Message) *v6.ApplyResourceChangeResponse {
		return &v6.ApplyResourceChangeResponse{NewState: dynamic(m.Part("new_state"))}
	})
}

func (relay) ReadResource(ctx context.Context, _ *v6.ReadResourceRequest) (*v6.ReadResourceResponse, error) {
	return answer(ctx, func(m stock.Message) *v6.ReadResourceResponse {
		return &v6.ReadResourceResponse{NewState: dynamic(m.Part("new_state"))}
	})
}
