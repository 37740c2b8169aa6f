package faulttest_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/fixture/faultycloud"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// serve returns a configured server for a package, and its cloud.
func serve(t testing.TB, pkg bridge.Package) (bridge.Server, *faultycloud.Cloud) {
	t.Helper()
	cloud, err := faultycloud.NewCloud()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cloud.Close)
	t.Setenv(faultycloud.AddressVariable, cloud.Address())
	t.Setenv("PULUMI_HOME", t.TempDir())
	server := bridge.New(pkg)
	t.Cleanup(server.Close)
	if _, err := server.Configure(t.Context(), &pulumirpc.ConfigureRequest{}); err != nil {
		t.Fatal(err)
	}
	return server, cloud
}

const atOnce = 64

func urn(i int) string {
	types := []string{"crate:Crate", "named:Named", "repaired:Repaired", "fresh:Fresh", "watched:Watched"}
	return fmt.Sprintf("urn:pulumi:test::test::depot:index/%s::r%d", types[i%len(types)], i)
}

func inputs(i int, label string) *structpb.Struct {
	return &structpb.Struct{Fields: prop.Fields{
		"slot": structpb.NewStringValue(fmt.Sprint("r", i)), "label": prop.Secret(structpb.NewStringValue(fmt.Sprint(label, i))),
	}}
}

func each(t *testing.T, do func(i int) error) {
	t.Helper()
	var all sync.WaitGroup
	for i := range atOnce {
		all.Go(func() {
			if err := do(i); err != nil {
				t.Errorf("resource %d: %v", i, err)
			}
		})
	}
	all.Wait()
}

// gather holds every operation at a phase until all have come. The last to come calls then.
func gather(cloud *faultycloud.Cloud, phase faultycloud.Phase, order faultycloud.Order, then func()) {
	var mutex sync.Mutex
	waiting, gate := 0, make(chan struct{})
	cloud.On(func(e faultycloud.Event) faultycloud.Order {
		if e.Phase != phase {
			return faultycloud.Proceed
		}
		mutex.Lock()
		mine := gate
		if waiting++; waiting == atOnce {
			then()
			close(gate)
			waiting, gate = 0, make(chan struct{})
		}
		mutex.Unlock()
		<-mine
		return order
	})
}

func TestWholeLivesOf64ResourcesAtOnce(t *testing.T) {
	server, cloud := serve(t, faultycloud.Package())
	gather(cloud, faultycloud.Unanswered, faultycloud.Proceed, func() {})
	ctx := t.Context()
	each(t, func(i int) error {
		checked, err := server.Check(ctx, &pulumirpc.CheckRequest{Urn: urn(i), News: inputs(i, "first label ")})
		if err != nil {
			return err
		}
		created, err := server.Create(ctx, &pulumirpc.CreateRequest{Urn: urn(i), Properties: checked.GetInputs()})
		if err != nil {
			return err
		}
		id, news := created.GetId(), inputs(i, "second label ")
		news.Fields["name"] = checked.GetInputs().GetFields()["name"]
		diff, diffErr := server.Diff(ctx, &pulumirpc.DiffRequest{Urn: urn(i), Id: id, Olds: created.GetProperties(), News: news})
		updated, err := server.Update(ctx, &pulumirpc.UpdateRequest{Urn: urn(i), Id: id, Olds: created.GetProperties(), News: news})
		if err != nil {
			return err
		}
		read, readErr := server.Read(ctx, &pulumirpc.ReadRequest{Urn: urn(i), Id: id, Properties: updated.GetProperties(), Inputs: news})
		imported, importErr := server.Read(ctx, &pulumirpc.ReadRequest{Urn: urn(i), Id: id})
		want := fmt.Sprint("second label ", i)
		label, secret := prop.Reveal(read.GetProperties().GetFields()["label"])
		if fmt.Sprint(diff.GetDiffs()) != "[label]" || label.GetStringValue() != want || !secret ||
			imported.GetInputs().GetFields()["label"].GetStringValue() != want {
			t.Errorf("resource %d:\ndiff %v, %v\nread %v, %v\nimported %v, %v", i, diff, diffErr, read, readErr, imported, importErr)
		}
		_, err = server.Delete(ctx, &pulumirpc.DeleteRequest{Urn: urn(i), Id: id, Properties: updated.GetProperties()})
		return err
	})
	if left := cloud.Crates(); len(left) > 0 {
		t.Errorf("crates are left: %v", left)
	}
}

func TestCancelEnds64CreatesAtOnceAndEachReportsItsID(t *testing.T) {
	server, cloud := serve(t, faultycloud.Package())
	gather(cloud, faultycloud.After, faultycloud.AwaitCancel, func() {
		if _, err := server.Cancel(t.Context(), &emptypb.Empty{}); err != nil {
			t.Error(err)
		}
	})
	ids := make([]string, atOnce)
	each(t, func(i int) error {
		_, err := server.Create(t.Context(), &pulumirpc.CreateRequest{Urn: urn(i), Properties: inputs(i, "label ")})
		for _, detail := range status.Convert(err).Details() {
			ids[i], err = detail.(*pulumirpc.ErrorResourceInitFailed).GetId(), nil
		}
		return err
	})
	wantIDs(t, cloud, ids)
}

func wantIDs(t *testing.T, cloud *faultycloud.Cloud, ids []string) {
	t.Helper()
	made := map[string]string{}
	for _, crate := range cloud.Crates() {
		made[crate.Slot] = crate.ID
	}
	for i, id := range ids {
		if want := made[fmt.Sprint("r", i)]; id != want || id == "" {
			t.Errorf("resource %d has the ID %q, want %q", i, id, want)
		}
	}
}

func TestEngineThatDiesLeavesRecordsOf64Creates(t *testing.T) {
	server, cloud := serve(t, faultycloud.Package())
	engine, die := context.WithCancel(t.Context())
	gather(cloud, faultycloud.Before, faultycloud.Proceed, die)
	ids := make([]string, atOnce)
	each(t, func(i int) error {
		request := &pulumirpc.CreateRequest{Urn: urn(i), Properties: inputs(i, "label ")}
		if _, err := server.Create(engine, request); err != nil {
			return err
		}
		records, err := pending.Find(urn(i))
		for _, record := range records {
			ids[i], request.Preview = record.ID, true
			if _, err := server.Create(t.Context(), request); err == nil || !strings.Contains(err.Error(), " "+record.ID+"\n") {
				t.Errorf("want a refusal with the import command, got %v", err)
			}
		}
		return err
	})
	wantIDs(t, cloud, ids)
}
