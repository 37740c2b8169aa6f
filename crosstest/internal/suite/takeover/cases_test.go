package takeover_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"google.golang.org/grpc"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/cross"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/namedcases"
	"github.com/planbridge/planbridge/internal/fixture/takeover"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

var (
	firstSeed      = flag.Int("first", 0, "the first seed")
	sdkCount       = flag.Int("sdk", 60, "how many SDKv2 cases to generate")
	frameworkCount = flag.Int("framework", 15, "how many framework cases to generate")
	stepCount      = flag.Int("steps", 2, "how many of a generated case's steps to take")
)

// move holds cases whose first step pulumi-terraform-bridge takes. Planbridge takes it again, and then the rest.
type move struct {
	cases    []cross.Case
	packages map[string]*bridge.Package
	// peers has the packages that pulumi-terraform-bridge serves, by their Address.
	peers map[string]takeover.Upstream
}

func newMove() *move {
	m := &move{packages: map[string]*bridge.Package{}, peers: map[string]takeover.Upstream{}}
	for i, c := range namedcases.Cases() {
		var steps []cross.Step
		for _, step := range c.Steps {
			hcl := strings.ReplaceAll(step.HCL, "x_thing", takeover.NamedType(i))
			steps = append(steps, cross.Step{HCL: hcl, Refresh: step.Refresh, Fails: step.Fails})
		}
		upstream := takeover.Upstream{First: takeover.Together}
		if own := c.Steps[0].Provider(); own.Schema != nil || own.ProviderMetaSchema != nil {
			upstream.First = i
		}
		m.add(c.Name, upstream, steps)
	}
	for _, upstream := range []takeover.Upstream{
		{First: *firstSeed, Count: *sdkCount}, {First: *firstSeed, Count: *frameworkCount, Framework: true},
	} {
		for _, c := range upstream.Generated() {
			var steps []cross.Step
			for i, step := range c.Steps[:min(*stepCount, len(c.Steps))] {
				steps = append(steps, cross.Step{HCL: c.HCL(i), Refresh: step.Refresh})
			}
			m.add(c.Name, upstream, steps)
		}
	}
	return m
}

func (m *move) add(name string, upstream takeover.Upstream, steps []cross.Step) {
	created := steps[0]
	created.Package = m.pkg(upstream, peerVersion)
	for i := range steps {
		upstream.Step = i
		steps[i].Package = m.pkg(upstream, ourVersion)
	}
	m.cases = append(m.cases, cross.Case{Name: name, Steps: slices.Concat([]cross.Step{created}, steps)})
}

// pkg returns the same package each time, so that cases share an instance.
func (m *move) pkg(upstream takeover.Upstream, version string) *bridge.Package {
	key := fmt.Sprint(upstream, version)
	if m.packages[key] == nil {
		pkg := &bridge.Package{Name: upstream.Name(), Version: version}
		if upstream.Framework {
			pkg.Upstream = protocol.New6(upstream.Server())
		} else {
			pkg.Upstream = sdkv2.New(upstream.SDK())
		}
		if version == peerVersion {
			pkg.Address, m.peers[key] = key, upstream
		}
		m.packages[key] = pkg
	}
	return m.packages[key]
}

func (m *move) servers(process *peerProcess, withDelta bool) func(bridge.Package) bridge.Server {
	return func(pkg bridge.Package) bridge.Server {
		upstream, ok := m.peers[pkg.Address]
		if !ok {
			return bridge.New(pkg)
		}
		p := &peer{dropDelta: !withDelta}
		p.connect = sync.OnceValues(func() (_ *grpc.ClientConn, err error) {
			p.conn, err = process.connect(upstream)
			return p.conn, err
		})
		return p
	}
}

func TestCasesMoveFromThePeerWithNoReplacementThatTerraformWouldNotPlan(t *testing.T) {
	t.Parallel()
	m, process := newMove(), startPeer(t)
	options := cross.Options{SkipReplan: true, Stateless: true}
	runs := map[string][]*trace.Case{}
	for mode, withDelta := range map[string]bool{"with the delta": true, "without the delta": false} {
		options.NewServer = m.servers(process, withDelta)
		traces, err := cross.RunPulumi(t.Context(), options, m.cases)
		clitest.Check(t, err)
		runs[mode] = traces
	}

	var created []cross.Case
	var indices []int
	for i, c := range m.cases {
		failure := runs["with the delta"][i].Steps[0].Error()
		if failure == "" || c.Steps[0].Fails != "" {
			created, indices = append(created, c), append(indices, i)
		} else if i < len(namedcases.Cases()) {
			t.Errorf("pulumi-terraform-bridge cannot create %q: %s", c.Name, failure)
		}
	}
	generated := len(created) - len(namedcases.Cases())
	t.Logf("pulumi-terraform-bridge created %d named and %d generated cases", len(namedcases.Cases()), generated)
	if generated < (*sdkCount+*frameworkCount)*4/5 {
		t.Error("that is too few")
	}

	terraform, err := cross.RunTerraform(t.Context(), options, created)
	clitest.Check(t, err)
	for mode, traces := range runs {
		excused := map[string]int{}
		for i, c := range created {
			if difference := judge(c, terraform[i], traces[indices[i]], excused); difference != "" {
				t.Errorf("%s, %s: %s", c.Name, mode, difference)
			}
		}
		t.Logf("%s, one side alone updates for these reasons: %v", mode, excused)
	}
}

// judge says where planbridge's steps go otherwise than Terraform's, and counts the excuses.
func judge(c cross.Case, want, got *trace.Case, excused map[string]int) string {
	for i := 1; i < len(c.Steps); i++ {
		terraform, pulumi := want.Steps[i], got.Steps[i]
		where := fmt.Sprintf("\npulumi-terraform-bridge created\n%sand planbridge's step %d is\n%s", c.Steps[0].HCL, i, c.Steps[i].HCL)
		switch {
		case terraform.Plan == nil && terraform.Apply == nil, terraform.Error() != "" && c.Steps[i].Fails == "":
			return "" // Terraform refuses the case
		case pulumi.Error() != "" && terraform.Error() == "":
			return pulumi.Error() + where
		case terraform.Plan == nil:
			continue // a refresh
		}
		for address, theirs := range terraform.Plan.Resources {
			ours := pulumi.Plan.Resource(address)
			if ours.Action == theirs.Action || c.Steps[0].Fails != "" && !ours.Action.Replaces() {
				continue // pulumi-terraform-bridge does not taint what it fails to create
			}
			reason := excuse(theirs, ours, c.Steps[i-1].HCL, c.Steps[i].HCL)
			if reason == "" {
				return fmt.Sprintf("Terraform plans %s, and planbridge %s %v%s", theirs.Action, ours.Action, ours.DiffResponse.GetDiffs(), where)
			}
			excused[reason]++
		}
	}
	return ""
}

// excuse names the documented reason why one side alone updates, or returns "".
func excuse(theirs, ours *trace.Resource, hclBefore, hclNow string) string {
	if theirs.Action == trace.Update && ours.Action == trace.None && plansNoChange(theirs) {
		return "Terraform's sensitive paths move"
	}
	peersState := ours.DiffRequest.GetOlds().GetFields()["__planbridge"] == nil
	switch {
	case theirs.Action != trace.None || ours.Action != trace.Update:
	case plansNoChange(ours) && peersState:
		return "pulumi-terraform-bridge made other parts secret"
	case plansNoChange(ours) && hclBefore != hclNow && strings.Contains(hclBefore+hclNow, "sensitive("):
		return "the program's secrets move"
	case peersState && slices.ContainsFunc(wideNumbers(theirs), func(n string) bool { return !slices.Contains(wideNumbers(ours), n) }):
		return "pulumi-terraform-bridge rounded a number"
	}
	return ""
}

// plansNoChange reports whether the provider answered every plan with the prior state.
func plansNoChange(r *trace.Resource) bool {
	plans := r.Of(trace.Plan)
	return len(plans) > 0 && !slices.ContainsFunc(plans, func(plan *trace.Call) bool {
		return !plan.State.Value().RawEquals(plan.Field(trace.PriorState).Value())
	})
}

// wideNumbers lists the prior state's numbers that are past 2^53.
func wideNumbers(r *trace.Resource) []string {
	var numbers []string
	for _, plan := range r.Of(trace.Plan) {
		for _, v := range cty.DeepValues(plan.Field(trace.PriorState).Value()) {
			if v.Type() == cty.Number && !v.IsNull() && v.AsBigFloat().MantExp(nil) > 53 {
				numbers = append(numbers, v.AsBigFloat().Text('f', 0))
			}
		}
	}
	return numbers
}
