// Package seamtest drives an adapter through the seam, for the adapters' tests. Values are JSON.
package seamtest

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/prc/internal/protoschema"
)

// Provider is an instance that ends with its test.
type Provider struct {
	*seam.Instance
	Lines *Lines
	t     testing.TB
}

// Start starts an instance that runs the named types on the classic lifecycle.
func Start(t testing.TB, provider seam.Sealed, classic ...string) *Provider {
	t.Helper()
	lines := &Lines{}
	instance, err := seam.Unseal(provider).Start(t.Context(), seam.Options{
		Log:     lines.Log,
		Classic: func(typeName string) bool { return slices.Contains(classic, typeName) },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(instance.Close)
	return &Provider{instance, lines, t}
}

// Must returns a result, and panics on an error.
func Must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// Root returns the schema of a managed resource.
func (p *Provider) Root(typeName string) *tfschema.Node {
	return Must(p.Catalog.Schema(seam.Managed, typeName)).Root
}

// Encode returns the protocol's form of a JSON value.
func Encode(node *tfschema.Node, value string) *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: Must(tfvalue.FromJSON([]byte(value), node)).Msgpack()}
}

// Decode returns the value in a provider's answer.
func Decode(node *tfschema.Node, value *tfprotov6.DynamicValue) tfvalue.Value {
	return Must(tfvalue.FromMsgpack(value.MsgPack, node, tfvalue.Null()))
}

// Null returns an encoded null.
func Null() *tfprotov6.DynamicValue {
	return &tfprotov6.DynamicValue{MsgPack: tfvalue.Null().Msgpack()}
}

// Succeeds fails the test if there is an error among the diagnostics.
func (p *Provider) Succeeds(diagnostics []*tfprotov6.Diagnostic) {
	p.t.Helper()
	if err := protoschema.Failure(diagnostics); err != nil {
		p.t.Fatal(err)
	}
}

// Configure validates the provider's settings and applies them.
func (p *Provider) Configure(settings string) *Provider {
	p.t.Helper()
	ctx, config := p.t.Context(), Encode(Must(p.Catalog.Config()), settings)
	p.Succeeds(Must(p.Server.ValidateProviderConfig(ctx, &tfprotov6.ValidateProviderConfigRequest{Config: config})).Diagnostics)
	p.Succeeds(Must(p.Server.ConfigureProvider(ctx, &tfprotov6.ConfigureProviderRequest{Config: config})).Diagnostics)
	return p
}

// Change is a step from a prior state ("null" for a create) to a configuration.
type Change struct {
	Type, Prior, Config string
	// Proposed is the proposed new state, where that is not Config.
	Proposed string
}

// Plan plans a change.
func (p *Provider) Plan(ctx context.Context, c Change) (*tfprotov6.PlanResourceChangeResponse, error) {
	root := p.Root(c.Type)
	if c.Proposed == "" {
		c.Proposed = c.Config
	}
	return p.Server.PlanResourceChange(ctx, &tfprotov6.PlanResourceChangeRequest{
		TypeName: c.Type, PriorState: Encode(root, c.Prior), Config: Encode(root, c.Config),
		ProposedNewState: Encode(root, c.Proposed), ProviderMeta: Null(),
	})
}

// ApplyPlan applies the plan of a change.
func (p *Provider) ApplyPlan(ctx context.Context, c Change, plan *tfprotov6.PlanResourceChangeResponse) (*tfprotov6.ApplyResourceChangeResponse, error) {
	root := p.Root(c.Type)
	return p.Server.ApplyResourceChange(ctx, &tfprotov6.ApplyResourceChangeRequest{
		TypeName: c.Type, PriorState: Encode(root, c.Prior), Config: Encode(root, c.Config), ProviderMeta: Null(),
		PlannedState: plan.PlannedState, PlannedPrivate: plan.PlannedPrivate, PlannedIdentity: plan.PlannedIdentity,
	})
}

// Apply plans a change and applies it.
func (p *Provider) Apply(ctx context.Context, c Change) (*tfprotov6.ApplyResourceChangeResponse, error) {
	plan, err := p.Plan(ctx, c)
	if err == nil {
		err = protoschema.Failure(plan.Diagnostics)
	}
	if err != nil {
		return nil, err
	}
	return p.ApplyPlan(ctx, c, plan)
}

// Lines records a log.
type Lines struct {
	mu    sync.Mutex
	lines []string
}

// Log is a seam.Log.
func (l *Lines) Log(level seam.Level, line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, fmt.Sprintf("%s: %s", [...]string{"trace", "debug", "info", "warn", "error"}[level], line))
}

// String returns the lines so far, each after its level, as in "warn: text".
func (l *Lines) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Join(l.lines, "\n") + "\n"
}

// Await waits until the log holds text.
func (l *Lines) Await(t testing.TB, text string) {
	t.Helper()
	if !Eventually(func() bool { return strings.Contains(l.String(), text) }) {
		t.Fatalf("the log lacks %q:\n%s", text, l)
	}
}

// Eventually reports whether a condition comes to hold, with patience for a loaded machine.
func Eventually(holds func() bool) bool {
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// Contains fails the test unless the text of got holds every part.
func Contains[T any](t testing.TB, got T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("%q is missing from:\n%v", part, got)
		}
	}
}

// Equal fails the test unless got prints as want.
func Equal[T any](t testing.TB, got T, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got:\n%s\nwant:\n%s", text, want)
	}
}

// Outline describes a schema with a line for each node that has a name or a flag.
func Outline(node *tfschema.Node) string { return strings.Join(outline("", node), "\n") }

func outline(path string, n *tfschema.Node) (lines []string) {
	var flags []string
	for flag, set := range map[string]bool{
		"block": n.Form == tfschema.Block, "group": n.Form == tfschema.GroupBlock, "nested": n.Form == tfschema.NestedAttribute,
		"required": n.Required, "optional": n.Optional, "computed": n.Computed, "sensitive": n.Sensitive,
		"writeonly": n.WriteOnly, "integer": n.Integer, "forcenew": n.ForceNew, "timeouts": n.Timeouts,
		"implicit": n.Implicit, "deprecated": n.Deprecated != "", "described": n.Description != "",
		fmt.Sprintf("%d..%d", n.MinItems, n.MaxItems): n.MinItems+n.MaxItems > 0,
	} {
		if set {
			flags = append(flags, " "+flag)
		}
	}
	slices.Sort(flags)
	if path != "" && (n.Name != "" || len(flags) > 0) {
		lines = append(lines, path[1:]+" "+n.Kind.String()+strings.Join(flags, ""))
	}
	if n.Elem != nil {
		lines = append(lines, outline(path+".*", n.Elem)...)
	}
	for _, field := range n.Fields {
		lines = append(lines, outline(path+"."+field.Name, field)...)
	}
	return lines
}
