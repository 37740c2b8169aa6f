package faulttest_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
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
	server, cloud := serve(t, faultycloud.Package())
	request := &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs(0, "label ")}
	engine, die := context.WithCancel(t.Context())
	cloud.On(func(faultycloud.Event) faultycloud.Order {
		cloud.On(nil)
		die()
		for len(recordsOf(t, urn(0))) == 0 {
			time.Sleep(time.Millisecond)
		}
		_, err := server.Create(t.Context(), request)
		wantError(t, err, "was creating this resource", recordsOf(t, urn(0))[0].File)
		return faultycloud.Fail
	})
	_, err := server.Create(engine, request)
	wantError(t, err, "on fire")

	// It made nothing, so nothing is in the way now.
	if _, err := server.Create(t.Context(), request); err != nil || len(cloud.Crates()) != 1 {
		t.Errorf("got %v and %v", err, cloud.Crates())
	}
}

func TestRecordStopsAReplacementBeforeItsDelete(t *testing.T) {
	server, _ := serve(t, faultycloud.Package())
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
	for _, record := range records {
		_, err := record.Save()
		must(t, err)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func recordsOf(t *testing.T, urn string) []pending.Record {
	t.Helper()
	records, err := pending.Find(urn)
	if err != nil {
		t.Error(err)
	}
	return records
}

// writeReleasedRecord writes the file in which the first release kept the record of urn(0).
func writeReleasedRecord(t *testing.T, text string) (path string) {
	t.Helper()
	name := fmt.Sprintf("%.6x-%.12x.json", sha256.Sum256([]byte("urn:pulumi:test::test")), sha256.Sum256([]byte(urn(0))))
	path = filepath.Join(os.Getenv("PULUMI_HOME"), "planbridge", "pending", name)
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
	return path
}

func TestRecordOfAHeldObjectDoesNotStopItsReplacement(t *testing.T) {
	server, _ := serve(t, faultycloud.Package())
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
	server, _ := serve(t, faultycloud.Package())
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
		if records := recordsOf(t, urn); (len(records) > 0) != want {
			t.Errorf("the records of %s are %v", urn, records)
		}
	}
}

func TestDamagedRecordIsNamed(t *testing.T) {
	server, cloud := serve(t, faultycloud.Package())
	path := writeReleasedRecord(t, `{"urn":`)
	_, err := server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs(0, "label ")})
	wantError(t, err, path, "cannot be read")
	if len(cloud.Crates()) > 0 {
		t.Error("the crate was made")
	}
}

func TestRecordOfTheFirstReleaseStopsACreateAndIsSettled(t *testing.T) {
	server, _ := serve(t, faultycloud.Package())
	create := &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs(0, "label ")}
	held, err := server.Create(t.Context(), create)
	must(t, err)
	path := writeReleasedRecord(t, `{"urn":"`+urn(0)+`","id":"`+held.GetId()+`","failed":true}`)
	_, err = server.Create(t.Context(), create)
	wantError(t, err, path, "pulumi import", "deleteBeforeReplace: true", "pulumi state taint")

	_, err = server.Read(t.Context(), &pulumirpc.ReadRequest{Urn: urn(0), Id: held.GetId(), Properties: held.GetProperties()})
	if left := recordsOf(t, urn(0)); err != nil || len(left) > 0 {
		t.Errorf("after a refresh: %v, %v", left, err)
	}
}

func TestRecordIsDiscardedOnlyForItsOwnObject(t *testing.T) {
	withNoID := faultycloud.Package()
	withNoID.Resources["depot_crate"] = override.Resource{IDFrom: []string{"name"}} // which these crates lack
	for name, pkg := range map[string]bridge.Package{"with an ID": faultycloud.Package(), "with none": withNoID} {
		t.Run(name, func(t *testing.T) {
			server, cloud := serve(t, pkg)
			configure := func(provider string) {
				_, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{Id: &provider})
				must(t, err)
			}
			create := func(ctx context.Context) *pulumirpc.CreateResponse {
				made, err := server.Create(ctx, &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs(0, "secret label ")})
				must(t, err)
				return made
			}
			diff := func(held *pulumirpc.CreateResponse, wantRecords int) {
				t.Helper()
				_, err := server.Diff(t.Context(), &pulumirpc.DiffRequest{
					Urn: urn(0), Id: held.GetId(), Olds: held.GetProperties(), News: inputs(0, "secret label "),
				})
				if left := recordsOf(t, urn(0)); err != nil || len(left) != wantRecords {
					t.Fatalf("want %d records, got %v (%v)", wantRecords, left, err)
				}
			}
			var ours, theirs pending.Journal
			configure("this stack's")
			earlier, recorded := create(t.Context()), create(ours.With(t.Context()))
			configure("another backend's")
			other := create(theirs.With(t.Context()))
			ours.Abandon()
			theirs.Abandon()
			if text, _ := os.ReadFile(recordsOf(t, urn(0))[0].File); strings.Contains(string(text), "label") {
				t.Errorf("the record says something of a secret: %s", text)
			}

			diff(recorded, 2) // the same URN, ID and values
			diff(other, 1)
			configure("this stack's")
			diff(earlier, 1)
			diff(recorded, 0)
			if len(cloud.Crates()) != 3 {
				t.Errorf("crates: %v", cloud.Crates())
			}
		})
	}
}

func TestUnwritableRecordsAreWarnedOfOnce(t *testing.T) {
	c := connect(t, faultycloud.Package(), nil)
	must(t, os.WriteFile(filepath.Join(os.Getenv("PULUMI_HOME"), "planbridge"), nil, 0o600))
	for i := range 2 {
		_, err := c.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(i), Properties: inputs(i, "label "), Preview: i == 0})
		must(t, err)
	}
	c.wantSaid(1, "records of interrupted creates cannot be written")
}

func TestNoChangeBeginsForADeadEngine(t *testing.T) {
	server, cloud := serve(t, faultycloud.Package())
	var journal pending.Journal
	journal.Abandon()
	_, err := server.Create(journal.With(t.Context()), &pulumirpc.CreateRequest{Urn: urn(0), Properties: inputs(0, "label ")})
	if wantError(t, err, "cancelled before the change began"); len(cloud.Crates()) > 0 {
		t.Error("the crate was made")
	}
}
