package depot_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/depot"
	"github.com/planbridge/planbridge/internal/pending"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func TestCreateThatStillRunsForADeadEngineBlocksAnother(t *testing.T) {
	server, cloud := serve(t, depot.Package())
	request := &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs(0, "label ")}
	engine, die := context.WithCancel(t.Context())
	cloud.On(func(depot.Event) depot.Order {
		cloud.On(nil)
		die()
		for record, _ := pending.Find(urn(0)); record == nil; record, _ = pending.Find(urn(0)) {
			time.Sleep(time.Millisecond)
		}
		_, err := server.Create(t.Context(), request)
		wantError(t, err, "was creating this resource", pending.Path(urn(0)))
		return depot.Fail
	})
	_, err := server.Create(engine, request)
	wantError(t, err, "on fire")

	// It made nothing, so nothing is in the way now.
	if _, err := server.Create(t.Context(), request); err != nil || len(cloud.Crates()) != 1 {
		t.Errorf("got %v and %v", err, cloud.Crates())
	}
}

func TestRecordStopsAReplacementBeforeItsDelete(t *testing.T) {
	server, _ := serve(t, depot.Package())
	created, err := server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs(0, "label ")})
	if err != nil {
		t.Fatal(err)
	}
	var journal pending.Journal
	pending.Note(journal.With(t.Context()), pending.Record{URN: urn(0), ID: "another"})
	journal.Abandon()

	request := &pulumirpc.DiffRequest{Urn: urn(0), Id: created.GetId(), Olds: created.GetProperties(), News: inputs(0, "other ")}
	if _, err := server.Diff(t.Context(), request); err != nil {
		t.Errorf("an update was refused: %v", err)
	}
	request.News.Fields["zone"] = structpb.NewStringValue("south")
	_, err = server.Diff(t.Context(), request)
	wantError(t, err, `made the object "another"`)
}

func TestDamagedRecordIsNamed(t *testing.T) {
	server, cloud := serve(t, depot.Package())
	path := pending.Path(urn(0))
	if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(`{"urn":`), 0o600) != nil {
		t.Fatal("cannot write", path)
	}
	_, err := server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs(0, "label ")})
	wantError(t, err, path, "cannot be read")
	if len(cloud.Crates()) > 0 {
		t.Error("the crate was made")
	}
}
