package prc_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	v6 "github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	st "github.com/planbridge/planbridge/internal/fixture/shapetest"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/ask"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

var box = tfschema.NewObject(st.Output(st.String("id")), st.String("name"), st.String("size"), st.WriteOnly(st.String("key")))

// answer is what the scripted provider says to one call. A state is JSON, in which "?" is unknown.
type answer struct {
	state, fails string
	replace      []string
	legacy       bool
}

// scripted is a provider of one type that gives its answers in order, and notes what it is asked.
type scripted struct {
	seam.Server
	seam.Catalog
	t            *testing.T
	answers      []answer
	asked        []string
	capabilities v6.ServerCapabilities
}

func (s *scripted) resource() *prc.Resource {
	return must(must(prc.Start(s.t.Context(), seam.Started(&seam.Instance{Server: s, Catalog: s}))).Resource("box"))
}

func (s *scripted) Schema(seam.Mode, string) (*tfschema.Resource, error) {
	return &tfschema.Resource{Root: box, Version: 1}, nil
}

func (s *scripted) Capabilities() v6.ServerCapabilities { return s.capabilities }

func (s *scripted) value(text string) normalize.Value {
	return normalize.Value(st.Value(s.t, box, cmp.Or(text, "null")))
}

func show(v normalize.Value) string { return strings.ReplaceAll(st.Show(tfvalue.Value(v)), `"`, "") }

func (s *scripted) next(call string, sent ...*v6.DynamicValue) (answer, *v6.DynamicValue, []*v6.Diagnostic) {
	for _, wire := range sent {
		call += " " + show(normalize.Value(must(ask.Decode(wire, box, tfvalue.Null()))))
	}
	s.asked = append(s.asked, call)
	if len(s.answers) == 0 {
		s.t.Fatalf("one call too many: %q", s.asked)
	}
	a := s.answers[0]
	s.answers = s.answers[1:]
	var diagnostics []*v6.Diagnostic
	if a.fails != "" {
		diagnostics = append(diagnostics, &v6.Diagnostic{Severity: v6.DiagnosticSeverityError, Summary: a.fails})
	}
	return a, ask.Encode(tfvalue.Value(s.value(a.state))), diagnostics
}

func (s *scripted) PlanResourceChange(_ context.Context, r *v6.PlanResourceChangeRequest) (*v6.PlanResourceChangeResponse, error) {
	a, state, diagnostics := s.next("plan", r.PriorState, r.ProposedNewState)
	resp := &v6.PlanResourceChangeResponse{PlannedState: state, Diagnostics: diagnostics, UnsafeToUseLegacyTypeSystem: a.legacy}
	for _, name := range a.replace {
		resp.RequiresReplace = append(resp.RequiresReplace, tftypes.NewAttributePath().WithAttributeName(name))
	}
	return resp, nil
}

func (s *scripted) ApplyResourceChange(_ context.Context, r *v6.ApplyResourceChangeRequest) (*v6.ApplyResourceChangeResponse, error) {
	a, state, diagnostics := s.next("apply", r.PlannedState)
	return &v6.ApplyResourceChangeResponse{NewState: state, Diagnostics: diagnostics, UnsafeToUseLegacyTypeSystem: a.legacy}, nil
}

func (s *scripted) ReadResource(_ context.Context, r *v6.ReadResourceRequest) (*v6.ReadResourceResponse, error) {
	_, state, diagnostics := s.next("read", r.CurrentState)
	return &v6.ReadResourceResponse{NewState: state, Diagnostics: diagnostics}, nil
}

func (s *scripted) UpgradeResourceState(_ context.Context, r *v6.UpgradeResourceStateRequest) (*v6.UpgradeResourceStateResponse, error) {
	_, state, diagnostics := s.next(fmt.Sprintf("upgrade %d %s", r.Version, strings.ReplaceAll(string(r.RawState.JSON), `"`, "")))
	return &v6.UpgradeResourceStateResponse{UpgradedState: state, Diagnostics: diagnostics}, nil
}

func (s *scripted) MoveResourceState(_ context.Context, r *v6.MoveResourceStateRequest) (*v6.MoveResourceStateResponse, error) {
	_, state, diagnostics := s.next("move " + r.SourceTypeName)
	return &v6.MoveResourceStateResponse{TargetState: state, Diagnostics: diagnostics}, nil
}

// ImportResourceState returns an object for each answer that is left.
func (s *scripted) ImportResourceState(context.Context, *v6.ImportResourceStateRequest) (*v6.ImportResourceStateResponse, error) {
	resp := &v6.ImportResourceStateResponse{}
	for len(s.answers) > 0 {
		_, state, _ := s.next("import")
		resp.ImportedResources = append(resp.ImportedResources, &v6.ImportedResource{TypeName: "box", State: state})
	}
	return resp, nil
}

// want checks a step's result. An error must hold the text after "error: ", and all before it must be equal.
func (s *scripted) want(got string, err error, want string) {
	s.t.Helper()
	want, wantErr, fails := strings.Cut(want, "error: ")
	if got != strings.TrimSpace(want) || fails != (err != nil) || fails && !strings.Contains(err.Error(), wantErr) {
		s.t.Errorf("got %q and the error %v, want %q and %q", got, err, want, wantErr)
	}
	if len(s.answers) > 0 {
		s.t.Errorf("too few calls: %q", s.asked)
	}
}

// wantAsked checks the calls, unless none are given.
func (s *scripted) wantAsked(calls []string) {
	if s.t.Helper(); calls != nil && !slices.Equal(s.asked, calls) {
		s.t.Errorf("the provider was asked\n%q, want\n%q", s.asked, calls)
	}
}

func showObject(o prc.Object) string {
	switch {
	case !o.Exists():
		return ""
	case o.Tainted:
		return "tainted " + show(o.Value)
	}
	return show(o.Value)
}
