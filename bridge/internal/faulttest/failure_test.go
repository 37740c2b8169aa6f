package faulttest_test

import (
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
)

func (c connection) failAfter(order faultycloud.Order, ops ...faultycloud.Op) {
	c.cloud.On(func(e faultycloud.Event) faultycloud.Order {
		if e.Phase == faultycloud.After && slices.Contains(ops, e.Op) {
			return order
		}
		return faultycloud.Proceed
	})
}

// leftBehind returns what the engine would store of a failure.
func leftBehind(t *testing.T, err error) *pulumirpc.ErrorResourceInitFailed {
	t.Helper()
	for _, detail := range status.Convert(err).Details() {
		return detail.(*pulumirpc.ErrorResourceInitFailed)
	}
	t.Fatalf("the error carries no object: %.500v", err)
	return nil
}

func TestAFailureOfAnySizeLeavesAnObjectThatCanBeReplacedAndDeleted(t *testing.T) {
	for name, limit := range map[string]struct {
		announced   string
		header, big int
	}{"16 MiB": {"", 16 << 20, 12 << 20}, "8 KiB": {"true", 8 << 10, 7 << 10}} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("GRPC_GO_EXPERIMENTAL_ENABLE_8KB_DEFAULT_HEADER_LIST_SIZE", limit.announced)
			c := connect(t, faultycloud.Package(), nil, grpc.WithMaxHeaderListSize(uint32(limit.header)))
			inputs := crate("label", strings.Repeat("x", limit.big))
			c.failAfter(faultycloud.Rant, faultycloud.Create)
			_, err := c.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs})
			left := leftBehind(t, err)
			if said := strings.Join(left.GetReasons(), ""); !strings.HasPrefix(said, "the depot is on fire") || !strings.Contains(said, "that is all") {
				t.Errorf("the reasons are %.2000s", said)
			}

			diff, err := c.Diff(t.Context(), &pulumirpc.DiffRequest{Urn: urn(0), Id: left.GetId(), Olds: left.GetProperties(), OldInputs: inputs, News: inputs})
			if err != nil || len(diff.GetReplaces()) == 0 {
				t.Errorf("want a replacement, got %v, %v", diff, err)
			}
			// With no inputs to take it from, the label comes from a read. An error with no object must arrive too.
			c.cloud.On(func(e faultycloud.Event) faultycloud.Order {
				if len(e.Crate.Label) != limit.big {
					t.Errorf("the delete got a label of %d bytes", len(e.Crate.Label))
				}
				return map[faultycloud.Phase]faultycloud.Order{faultycloud.After: faultycloud.Rant}[e.Phase]
			})
			_, err = c.Delete(t.Context(), &pulumirpc.DeleteRequest{Urn: urn(0), Id: left.GetId(), Properties: left.GetProperties()})
			if wantError(t, err, "the depot is on fire", "bytes left out"); len(c.cloud.Crates()) > 0 {
				t.Error("the crate is left")
			}
		})
	}
}

func TestAnObjectThatNoErrorCanCarryGetsARecord(t *testing.T) {
	t.Setenv("GRPC_GO_EXPERIMENTAL_ENABLE_8KB_DEFAULT_HEADER_LIST_SIZE", "true")
	c := connect(t, faultycloud.Package(), nil, grpc.WithMaxHeaderListSize(8<<10))
	long := strings.Repeat("x", 9000)
	made, err := c.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(5), Properties: crate("name", "old")})
	must(t, err)
	c.failAfter(faultycloud.Fail, faultycloud.Create, faultycloud.Update)

	_, err = c.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(0), Properties: crate("name", long)})
	wantError(t, err, "on fire", recordsOf(t, urn(0))[0].File)
	_, err = c.Update(t.Context(), &pulumirpc.UpdateRequest{
		Urn: urn(5), Id: "old", Olds: made.GetProperties(), OldInputs: crate("name", "old"), News: crate("name", "new", "label", long),
	})
	wantError(t, err, "on fire", "keeps its earlier state")
	if create, update := recordsOf(t, urn(0))[0], recordsOf(t, urn(5)); create.ID != long || len(update) != 1 || update[0].ID != "new" {
		t.Errorf("the records are %.20v and %v", create, update)
	}
}

func TestAnEngineOfUnknownLimitsAlsoGetsARecordOfALargeFailure(t *testing.T) {
	for agent, wantRecords := range map[string]int{"grpc-go/1.85.0": 0, "grpc-go/1.200.0": 1} {
		c := connect(t, faultycloud.Package(), nil, grpc.WithUserAgent(agent))
		c.failAfter(faultycloud.Fail, faultycloud.Create)
		_, err := c.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(0), Properties: crate("label", strings.Repeat("x", 9000))})
		left := leftBehind(t, err)
		if records := recordsOf(t, urn(0)); len(records) != wantRecords || left.GetProperties().GetFields()["label"] == nil {
			t.Errorf("%s: records %v, outputs %.200v", agent, records, left.GetProperties())
		}
	}
}

// The engine retries a create that made an object by an Update, and forgets the object if that carries none.
func TestARetryShowsTheFirstErrorAndKeepsTheObject(t *testing.T) {
	c := connect(t, faultycloud.Package(), nil)
	c.failAfter(faultycloud.Fail, faultycloud.Create)
	for _, resource := range []string{urn(0), urn(2)} {
		repairs := resource == urn(2)
		_, err := c.Create(t.Context(), &pulumirpc.CreateRequest{Urn: resource, Properties: crate("label", "wanted")})
		left := leftBehind(t, err)
		retry := func(news *structpb.Struct) error {
			_, err := c.Update(t.Context(), &pulumirpc.UpdateRequest{Urn: resource, Id: left.GetId(), Olds: left.GetProperties(), News: news})
			return err
		}
		for range 2 {
			again := leftBehind(t, retry(crate("unknown", "which fails before any plan")))
			if again.GetId() != left.GetId() || len(again.GetReasons()) != 2 || again.GetReasons()[0] != "the depot is on fire" {
				t.Errorf("the retry gives %v", again)
			}
			left = again
		}
		if err := retry(crate("label", "wanted")); (err == nil) != repairs || (len(recordsOf(t, resource)) == 0) != repairs {
			t.Errorf("%s: the last retry gives %v, and the records are %v", resource, err, recordsOf(t, resource))
		}
	}
}
