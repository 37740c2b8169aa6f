package framework_test

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// page is the engine's end of a List.
type page struct {
	grpc.ServerStream
	ctx        context.Context
	onResult   func()
	ids, names []string
	next       string
	computed   bool
}

func (p *page) Context() context.Context { return p.ctx }

func (p *page) Send(resp *pulumirpc.ListResponse) error {
	p.computed, p.next = resp.GetComputed() != nil, resp.GetContinuation().GetContinuationToken()
	if result := resp.GetResult(); result != nil {
		p.ids, p.names = append(p.ids, result.GetId()), append(p.names, result.GetName())
		if p.onResult != nil {
			p.onResult()
		}
	}
	return nil
}

func (w yardWay) list(req *pulumirpc.ListRequest) *page {
	w.t.Helper()
	p := &page{ctx: w.t.Context()}
	clitest.Check(w.t, w.List(req, p))
	return p
}

func crates(t *testing.T, query string, limit int64) *pulumirpc.ListRequest {
	t.Helper()
	return &pulumirpc.ListRequest{Token: crateToken, Query: object(t, query), Limit: limit}
}

func TestAListIsHandedWhatTerraformHandsItAndFindsTheSame(t *testing.T) {
	output, terraforms := terraformInYard(t, "it.tfquery.hcl", `
list "yard_crate" "bare" {
  provider = yard
}
list "yard_crate" "filtered" {
  provider = yard
  limit    = 3
  config {
    zone_name = "dock"
    stock     = 9
    trouble   = "heedless"
    filter { tag_name = "red" }
  }
}`, "query", "-no-color")
	theirs := regexp.MustCompile(`crate \d in \w*`).FindAllString(output, -1)
	slices.Sort(theirs)
	inEveryYard(t, func(t *testing.T, w yardWay) {
		ours := slices.Concat(w.list(crates(t, `{}`, 0)).names,
			w.list(crates(t, `{"zoneName": "dock", "stock": 9, "trouble": "heedless", "filters": [{"tagName": "red"}]}`, 3)).names)
		w.wantHanded(terraforms)
		wantEqual(t, slices.Sorted(slices.Values(ours)), theirs)
	})
}

func TestAListedIDImportsItsObject(t *testing.T) {
	inEveryYard(t, func(t *testing.T, w yardWay) {
		imports := func(req *pulumirpc.ListRequest, wantID, wantLabel string) {
			id := w.list(req).ids[0]
			wantEqual(t, id, wantID)
			read, err := w.Read(t.Context(), &pulumirpc.ReadRequest{Urn: "urn:pulumi:s::p::" + req.GetToken() + "::it", Id: id})
			clitest.Check(t, err)
			wantEqual(t, read.GetInputs().AsMap(), map[string]any{"label": wantLabel})
		}
		imports(crates(t, `{"zoneName": "dock"}`, 0), `{"serial":"9007199254740993","zoneName":"dock"}`, "dock/9007199254740993")
		if w.muxed {
			imports(&pulumirpc.ListRequest{Token: binToken}, `{"binName":"<a \"b\">"}`, `bin <a "b">`)
		}
	})
}

func TestAListWithNoLimitGoesPastTerraformsAndItsPagesHaveEachObjectOnce(t *testing.T) {
	inEveryYard(t, func(t *testing.T, w yardWay) {
		req := crates(t, `{"stock": 130}`, 0)
		whole := w.list(req)
		if len(whole.ids) != 130 || whole.next != "" || whole.names[129] != "crate 129 in " {
			t.Fatalf("the list has %d objects, and goes on at %q", len(whole.ids), whole.next)
		}
		for _, c := range []struct {
			limit, size int64
			want        []int
		}{{0, 60, []int{60, 60, 10}}, {6, 3, []int{3, 3}}, {3, 3, []int{3}}} {
			req.Limit, req.PageSize, req.ContinuationToken = c.limit, c.size, ""
			var ids []string
			var sizes []int
			for first := true; first || req.GetContinuationToken() != ""; first = false {
				handed(t)
				p := w.list(req)
				if !first {
					wantEqual(t, w.list(req).ids, p.ids)
					wantEqual(t, len(handed(t)), 0)
				}
				ids, sizes, req.ContinuationToken = append(ids, p.ids...), append(sizes, len(p.ids)), p.next
			}
			wantEqual(t, sizes, c.want)
			wantEqual(t, ids, whole.ids[:len(ids)])
		}
		req.PageSize = 1
		token := w.list(req).next
		for _, bad := range []*pulumirpc.ListRequest{
			{Token: binToken, ContinuationToken: token}, {Token: crateToken, ContinuationToken: token + "9"}, {Token: crateToken, ContinuationToken: "x"},
		} {
			wantFailure(t, w.List(bad, &page{ctx: t.Context()}), "start again with the first page")
		}
	})
}

func TestAListsFaultsAreWordedLikeAnyOthers(t *testing.T) {
	inEveryYard(t, func(t *testing.T, w yardWay) {
		fails := func(req *pulumirpc.ListRequest, want string) {
			t.Helper()
			wantFailure(t, w.List(req, &page{ctx: t.Context()}), want)
		}
		fails(crates(t, `{"zoneName": "sea"}`, 0), crateToken+": zoneName: too wet")
		fails(crates(t, `{"filters": [{}]}`, 0), "filters[0].tagName: missing required property")
		fails(crates(t, `{"zonName": "a"}`, 0), `zoneName`)
		fails(&pulumirpc.ListRequest{Token: hornToken}, "not a resource")
		if unknown := w.list(crates(t, `{"zoneName": "?"}`, 0)); !unknown.computed || len(unknown.ids) > 0 {
			t.Errorf("a query with an unknown gives %+v", unknown)
		}
		if noted := handed(t); slices.ContainsFunc(noted, func(line string) bool { return strings.HasPrefix(line, "list") }) {
			t.Errorf("one of those queries was made: %q", noted)
		}

		wantEqual(t, len(w.list(crates(t, `{"trouble": "warning"}`, 0)).ids), 2)
		wantEqual(t, w.shown(), []string{"WARNING one crate is locked"})

		secret := crates(t, `{}`, 1)
		secret.Query.Fields = prop.Fields{"zoneName": prop.Secret(structpb.NewStringValue("open-sesame"))}
		wantEqual(t, w.list(secret).names, []string{"crate 0 in [secret]"})
		wantEqual(t, w.shown(), []string{"WARNING the provider made a secret part of a listed object's ID, which Pulumi cannot encrypt"})
		secret.Limit, secret.Query.Fields["trouble"] = 0, structpb.NewStringValue("error")
		fails(secret, "zoneName: lost in [secret]")

		// So short a secret is masked only in words that are known to be the provider's.
		err := w.List(crates(t, `{"trouble": "panic", "zoneName": {"!": "q7"}}`, 0), &page{ctx: t.Context()})
		wantFailure(t, err, map[bool]string{false: "the provider panicked", true: "ended (exit status 2)"}[w.process])
		wantFailure(t, err, "dropped in [secret]")
	})
}

func TestACancelledListDoesNotPassForTheWhole(t *testing.T) {
	inEveryYard(t, func(t *testing.T, w yardWay) {
		request, hangUp := context.WithCancel(t.Context())
		defer hangUp()
		for _, p := range []*page{{ctx: request, onResult: hangUp}, {ctx: t.Context(), onResult: w.cancel}} {
			wantFailure(t, w.List(crates(t, `{"trouble": "wait"}`, 0), p), "cancelled before the list was complete")
			wantEqual(t, len(w.list(crates(t, `{}`, 0)).ids), 2)
		}
	})
}
