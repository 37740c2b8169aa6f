package bridge_test

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

const (
	mostForTenTimes = 15
	mostForASecret  = 3
)

func TestCostGrowsWithTheInputAndNoFaster(t *testing.T) {
	t.Setenv("PULUMI_HOME", t.TempDir())
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // reading the counts stops every processor
	for _, value := range growingValues {
		t.Run(value.name, func(t *testing.T) {
			var plain costs
			for _, h := range []hiding{hideNothing, hideWhole, hideLeaves} {
				large, small := costsOf(t, value, h, 10*value.size), costsOf(t, value, h, value.size)
				for _, excess := range large.beyondTenTimes(small) {
					t.Errorf("%s, ten times the size: %s", h.name, excess)
				}
				if plain == nil {
					plain = large
				}
				for _, excess := range large.beyondPlain(plain) {
					t.Errorf("%s: %s", h.name, excess)
				}
			}
		})
	}
}

// costs are the bridge's own, by call.
type costs map[string]cost

type cost struct {
	allocated
	// answer is how many bytes the answer takes, less its strings.
	answer int64
}

func (c costs) beyondTenTimes(small costs) (excesses []string) {
	for _, call := range slices.Sorted(maps.Keys(c)) {
		if got, was := c[call], small[call]; got.bytes > mostForTenTimes*was.bytes || got.objects > mostForTenTimes*was.objects {
			excesses = append(excesses, fmt.Sprintf("%s allocates %.1f times the bytes and %.1f times the objects",
				call, float64(got.bytes)/float64(was.bytes), float64(got.objects)/float64(was.objects)))
		}
	}
	return excesses
}

// beyondPlain does not count the object that the engine's protocol puts around each secret of an answer. That
// alone is five times the size of a short string.
func (c costs) beyondPlain(plain costs) (excesses []string) {
	for _, call := range slices.Sorted(maps.Keys(c)) {
		wrappers := max(0, c[call].answer-plain[call].answer)
		if got := c[call].bytes - wrappers; got > mostForASecret*plain[call].bytes {
			excesses = append(excesses, fmt.Sprintf("%s allocates %d bytes, and %d for a plain value", call, got, plain[call].bytes))
		}
	}
	return excesses
}

// costing makes calls in the engine's order, and notes what each costs.
type costing struct {
	t        *testing.T
	provider *echo
	costs    costs
}

type withFailures interface {
	GetFailures() []*pulumirpc.CheckFailure
}

// costed makes one call.
func costed[Request, Response proto.Message](
	c *costing, name string, call func(context.Context, Request) (Response, error), req Request,
) Response {
	c.t.Helper()
	before := allocatedSoFar().less(c.provider.share)
	resp, err := call(c.t.Context(), req)
	after := allocatedSoFar()
	proto.Clone(resp)
	c.costs[name] = cost{after.less(c.provider.share).less(before), allocatedSoFar().less(after).bytes}
	if err != nil {
		c.t.Fatalf("%s: %.500v", name, err)
	}
	if checked, ok := proto.Message(resp).(withFailures); ok && len(checked.GetFailures()) > 0 != c.provider.refusing {
		c.t.Fatalf("%s has the failures %.500s", name, fmt.Sprint(checked.GetFailures()))
	}
	return resp
}

func (c *costing) want(holds bool, what string) {
	if c.t.Helper(); !holds {
		c.t.Fatalf("it is not so that %s", what)
	}
}

func (c *costing) server() bridge.Server {
	s := bridge.New(bridge.Package{Name: "echo", Upstream: seam.Seal(c.provider)})
	c.t.Cleanup(s.Close)
	return s
}

const (
	thingURN     = "urn:pulumi:dev::p::echo:index/thing:Thing::thing"
	dependentURN = "urn:pulumi:dev::p::echo:index/thing:Thing::dependent"
	someChange   = pulumirpc.DiffResponse_DIFF_SOME
)

func costsOf(t *testing.T, value growing, h hiding, size int) costs {
	t.Helper()
	zone := &tfschema.Node{Name: "zone", Kind: tfschema.String, Optional: true, ForceNew: true}
	root := tfschema.NewObject(append(value.fields(size), computedNode("id"), zone)...)
	c := &costing{t, &echo{root: root}, costs{}}
	olds, news := eachHidden(value.inputs(size, "first"), h.hide), eachHidden(value.inputs(size, "other"), h.hide)

	c.settings(olds, news)
	s := c.server()
	costed(c, "Configure with nothing", s.Configure, &pulumirpc.ConfigureRequest{})
	costed(c, "Check", s.Check, &pulumirpc.CheckRequest{Urn: thingURN, News: olds})
	costed(c, "Create in a preview", s.Create, &pulumirpc.CreateRequest{Urn: thingURN, Properties: olds, Preview: true})
	made := costed(c, "Create", s.Create, &pulumirpc.CreateRequest{Urn: thingURN, Properties: olds})
	stored := &pulumirpc.ReadRequest{Urn: thingURN, Id: made.GetId(), Properties: made.GetProperties(), Inputs: olds}
	c.reads(s, stored)
	c.changes(s, stored, news)
	c.drift(s, stored)
	c.replacement(s, stored, news)
	costed(c, "Delete", s.Delete, &pulumirpc.DeleteRequest{Urn: thingURN, Id: made.GetId(), Properties: made.GetProperties(), OldInputs: olds})
	found := costed(c, "Invoke", s.Invoke, &pulumirpc.InvokeRequest{Tok: "echo:index/getThing:getThing", Args: olds})
	c.want(len(found.GetReturn().GetFields()) > 0, "a function returns something")
	c.provider.refusing = true
	costed(c, "Check that fails", s.Check, &pulumirpc.CheckRequest{Urn: thingURN, News: olds})
	return c.costs
}

func (c *costing) settings(olds, news *structpb.Struct) {
	s := c.server()
	costed(c, "CheckConfig", s.CheckConfig, &pulumirpc.CheckRequest{News: olds})
	changed := costed(c, "DiffConfig", s.DiffConfig, &pulumirpc.DiffRequest{Olds: olds, OldInputs: olds, News: news})
	c.want(changed.GetChanges() == someChange, "the settings change")
	costed(c, "Configure", s.Configure, &pulumirpc.ConfigureRequest{Args: news})
	costed(c, "Invoke with such settings", s.Invoke, &pulumirpc.InvokeRequest{Tok: "echo:index/getThing:getThing", Args: olds})
}

func diffTo(news *structpb.Struct, stored *pulumirpc.ReadRequest) *pulumirpc.DiffRequest {
	return &pulumirpc.DiffRequest{Urn: thingURN, Id: stored.GetId(), Olds: stored.GetProperties(), OldInputs: stored.GetInputs(), News: news}
}

func (c *costing) reads(s bridge.Server, stored *pulumirpc.ReadRequest) {
	same := costed(c, "refresh", s.Read, stored)
	c.want(proto.Equal(same.GetInputs(), stored.GetInputs()), "a refresh keeps the inputs")
	costed(c, "get", s.Read, &pulumirpc.ReadRequest{Urn: dependentURN, Id: stored.GetId(), Properties: stored.GetInputs(), Inputs: stored.GetInputs()})
	imported := costed(c, "import", s.Read, &pulumirpc.ReadRequest{Urn: dependentURN, Id: stored.GetId()})
	for name, v := range stored.GetInputs().GetFields() {
		kept := imported.GetInputs().GetFields()[name] != nil
		c.want(kept == (prop.Plain(v).GetStringValue() != "usual"), "an import has just the inputs that are no defaults")
	}
}

func (c *costing) changes(s bridge.Server, stored *pulumirpc.ReadRequest, news *structpb.Struct) {
	costed(c, "Check again", s.Check, &pulumirpc.CheckRequest{Urn: thingURN, Olds: stored.GetInputs(), News: news})
	same := costed(c, "Diff of no change", s.Diff, diffTo(stored.GetInputs(), stored))
	c.want(same.GetChanges() == pulumirpc.DiffResponse_DIFF_NONE, "the same inputs are no change")
	changed := costed(c, "Diff", s.Diff, diffTo(news, stored))
	c.want(changed.GetChanges() == someChange, "other inputs are a change")
	if len(changed.GetReplaces()) > 0 {
		costed(c, "Create again", s.Create, &pulumirpc.CreateRequest{Urn: thingURN, Properties: news})
		return
	}
	costed(c, "Update", s.Update, &pulumirpc.UpdateRequest{
		Urn: thingURN, Id: stored.GetId(), Olds: stored.GetProperties(), OldInputs: stored.GetInputs(), News: news,
	})
}

// drift refreshes the stored object once the provider has another.
func (c *costing) drift(s bridge.Server, stored *pulumirpc.ReadRequest) {
	found := costed(c, "refresh with drift", s.Read, stored)
	drift := costed(c, "Diff after a refresh", s.Diff, diffTo(stored.GetInputs(),
		&pulumirpc.ReadRequest{Id: stored.GetId(), Properties: found.GetProperties(), Inputs: found.GetInputs()}))
	c.want(drift.GetChanges() == someChange && !proto.Equal(found.GetInputs(), stored.GetInputs()), "a refresh shows the drift")
}

// replacement asks about a dependent that takes all of its inputs from a replaced object.
func (c *costing) replacement(s bridge.Server, stored *pulumirpc.ReadRequest, news *structpb.Struct) {
	moved := eachHidden(news.GetFields(), hideNothing.hide)
	moved.Fields["zone"] = structpb.NewStringValue("north")
	costed(c, "Check again", s.Check, &pulumirpc.CheckRequest{Urn: thingURN, Olds: stored.GetInputs(), News: moved})
	replaced := costed(c, "Diff of a replacement", s.Diff, diffTo(moved, stored))
	c.want(strings.Contains(strings.Join(replaced.GetReplaces(), " "), "zone"), "another zone is a replacement")
	asked := diffTo(eachHidden(stored.GetInputs().GetFields(), func(*structpb.Value) *structpb.Value { return prop.Unknown() }), stored)
	asked.Urn = dependentURN
	costed(c, "Diff of a dependent", s.Diff, asked)
}
