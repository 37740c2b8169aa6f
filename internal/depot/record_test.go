package depot_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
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
	leaveRecords(t, pending.Record{URN: urn(0), ID: "another"})

	request := &pulumirpc.DiffRequest{Urn: urn(0), Id: created.GetId(), Olds: created.GetProperties(), News: inputs(0, "other ")}
	if _, err := server.Diff(t.Context(), request); err != nil {
		t.Errorf("an update was refused: %v", err)
	}
	request.News.Fields["zone"] = structpb.NewStringValue("south")
	_, err = server.Diff(t.Context(), request)
	wantError(t, err, `made the object "another"`)
}

// leaveRecords does what the plugin does when its engine dies.
func leaveRecords(t *testing.T, records ...pending.Record) {
	t.Helper()
	var journal pending.Journal
	for _, record := range records {
		pending.Note(journal.With(t.Context()), record)
	}
	journal.Abandon()
}

func TestRecordOfAHeldObjectDoesNotStopItsReplacement(t *testing.T) {
	server, _ := serve(t, depot.Package())
	create := &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs(0, "label ")}
	held, err := server.Create(t.Context(), create)
	if err != nil {
		t.Fatal(err)
	}
	leaveRecords(t, pending.Record{URN: urn(0), ID: held.GetId()})
	create.Properties.Fields["zone"] = structpb.NewStringValue("south")
	replace := func(preview bool) error {
		create.Preview = preview
		_, diffErr := server.Diff(t.Context(), &pulumirpc.DiffRequest{Urn: urn(0), Id: held.GetId(), Olds: held.GetProperties(), News: create.GetProperties()})
		_, err := server.Create(t.Context(), create)
		return errors.Join(diffErr, err)
	}
	if err := replace(true); err != nil {
		t.Errorf("the preview was refused: %v", err)
	}
	// With no Delete, the stack may list an object that is gone, whose ID the recorded one took over.
	wantError(t, replace(false), "Refresh first", "pendingReplacement")

	_, deleteErr := server.Delete(t.Context(), &pulumirpc.DeleteRequest{Urn: urn(0), Id: held.GetId(), Properties: held.GetProperties()})
	if _, err := server.Create(t.Context(), create); err != nil || deleteErr != nil {
		t.Errorf("the replacement was refused: %v, %v", deleteErr, err)
	}
}

func TestOneCommandDiscardsTheRecordsOfOneStack(t *testing.T) {
	server, _ := serve(t, depot.Package())
	t.Setenv("PULUMI_HOME", filepath.Join(t.TempDir(), "it's home"))
	elsewhere := strings.Replace(urn(0), ":test::", ":other::", 1)
	leaveRecords(t, pending.Record{URN: urn(0), ID: "missing ID"}, pending.Record{URN: urn(1), ID: "a"}, pending.Record{URN: elsewhere, ID: "b"})
	_, err := server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs(0, "label ")})
	refusal := status.Convert(err).Message()
	if !strings.Contains(refusal, "an object with no ID") || strings.Contains(refusal, "pulumi import") {
		t.Fatalf("want a refusal that offers no ID to import, got %v", err)
	}
	if err := exec.CommandContext(t.Context(), "sh", "-c", refusal[strings.LastIndex(refusal, "\n"):]).Run(); err != nil {
		t.Fatal(err)
	}
	for urn, want := range map[string]bool{urn(0): false, urn(1): false, elsewhere: true} {
		if record, _ := pending.Find(urn); (record != nil) != want {
			t.Errorf("the record of %s is %v", urn, record)
		}
	}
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
