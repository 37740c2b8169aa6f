package binary_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/binary"
	"github.com/planbridge/planbridge/prc/internal/seamtest"
	"github.com/planbridge/planbridge/prc/internal/seamtest/sample"
)

var samplePath = sync.OnceValue(func() string {
	return seamtest.Must(toolchain.Build("github.com/planbridge/planbridge/prc/internal/seamtest/sample/serve"))
})

func startSample(t *testing.T, protocol string) *seamtest.Provider {
	t.Helper()
	t.Setenv("SAMPLE_PROTOCOL", protocol)
	t.Setenv("TF_LOG", "")
	return seamtest.Start(t, binary.New(samplePath())).Configure("{}")
}

func act(action string) seamtest.Change {
	return seamtest.Change{Type: "sample_actor", Prior: "null", Config: `{"action":"` + action + `"}`}
}

func idOf(p *seamtest.Provider, applied *tfprotov6.ApplyResourceChangeResponse) string {
	return seamtest.Decode(p.Root("sample_actor"), applied.NewState).Get("id").Text()
}

type answer struct {
	applied *tfprotov6.ApplyResourceChangeResponse
	err     error
}

// wait starts a create that runs until it is stopped.
func wait(ctx context.Context, t *testing.T, p *seamtest.Provider, name string) <-chan answer {
	t.Helper()
	answered := make(chan answer, 1)
	go func() {
		applied, err := p.Apply(ctx, act("wait "+name))
		answered <- answer{applied, err}
	}()
	p.Lines.Await(t, name+" is waiting")
	return answered
}

func TestEveryCallOfProtocol6(t *testing.T) { sample.CheckFramework(t, startSample(t, "6")) }

func TestAnSDKResourceIsTheSameOnEveryProtocol(t *testing.T) {
	for _, protocol := range []string{"old", "5", "6"} {
		p := startSample(t, protocol)
		seamtest.Equal(t, seamtest.Outline(p.Root("sample_actor")), `action string required
id string computed implicit optional
keys list computed
keys.*.private string
timeouts object block timeouts
timeouts.create string optional`)
		refused := seamtest.Must(p.Server.ValidateResourceConfig(t.Context(), &tfprotov6.ValidateResourceConfigRequest{
			TypeName: "sample_actor", Config: seamtest.Encode(p.Root("sample_actor"), "{}"),
		}))
		seamtest.Equal(t, refused.Diagnostics[0].Attribute, `AttributeName("action")`)

		applied := seamtest.Must(p.Apply(t.Context(), act("nothing")))
		seamtest.Equal(t, applied.UnsafeToUseLegacyTypeSystem, "true")
		seamtest.Contains(t, string(applied.Private), `"create":60000000000`)
	}
}

func TestValuesMayPassGRPCsDefaultLimit(t *testing.T) {
	p, large := startSample(t, "5"), strings.Repeat("x", 5<<20)
	applied := seamtest.Must(p.Apply(t.Context(), act(large)))
	seamtest.Equal(t, seamtest.Decode(p.Root("sample_actor"), applied.NewState).Get("action").Text() == large, "true")
}

func TestLinesReachTheLogAtTheirLevel(t *testing.T) {
	p := startSample(t, "5")
	seamtest.Must(p.Apply(t.Context(), act("talk")))
	p.Lines.Await(t, "debug: printed")
	p.Close()
	seamtest.Contains(t, p.Lines, "debug: sample started\n", "warn: slow id=9007199254740993 tf_resource_type=sample_actor\n",
		"error: refused\n", "debug: Truncating attribute path")
	seamtest.Equal(t, strings.Contains(p.Lines.String(), "trace: "), "false")
}

func TestACancelledCallReturnsItsIDAndStopsNoOtherCall(t *testing.T) {
	p := startSample(t, "5")
	firstCtx, cancelFirst := context.WithCancel(t.Context())
	secondCtx, cancelSecond := context.WithCancel(t.Context())
	first, second := wait(firstCtx, t, p, "first"), wait(secondCtx, t, p, "second")
	cancelFirst()
	select {
	case <-second:
		t.Fatal("a call that nobody cancelled was stopped")
	case <-time.After(100 * time.Millisecond):
	}
	cancelSecond()
	id := idOf(p, seamtest.Must(p.Apply(firstCtx, act("wait late"))))
	for _, answered := range []answer{<-first, <-second} {
		seamtest.Equal(t, idOf(p, seamtest.Must(answered.applied, answered.err)), id)
		seamtest.Equal(t, answered.applied.Diagnostics[0].Summary, "context canceled")
	}
}

func TestAStopWithNoAnswerHoldsBackNoCall(t *testing.T) {
	p := startSample(t, "stuck")
	ctx, cancel := context.WithCancel(t.Context())
	running := wait(ctx, t, p, "it")
	cancel()
	stopped := <-running
	seamtest.Equal(t, seamtest.Must(stopped.applied, stopped.err).Diagnostics[0].Summary, "context canceled") // and not its own timeout
	later := seamtest.Must(p.Apply(t.Context(), act("nothing")))
	seamtest.Equal(t, idOf(p, stopped.applied), idOf(p, later))
}

func TestStopProviderStopsRunningCalls(t *testing.T) {
	p := startSample(t, "6")
	running := wait(t.Context(), t, p, "it")
	seamtest.Must(p.Server.StopProvider(t.Context(), &tfprotov6.StopProviderRequest{}))
	seamtest.Equal(t, (<-running).applied.Diagnostics[0].Summary, "context canceled")
}

func TestADeadProviderFailsEveryCallWithItsLastWords(t *testing.T) {
	for action, words := range map[string][]string{"panic": {"exit status 2", "panic: boom"}, "fatal": {"exit status 1", "out of disks"}} {
		p := startSample(t, "5")
		running := wait(t.Context(), t, p, "it")
		_, fatal := p.Apply(t.Context(), act(action))
		_, later := p.Plan(t.Context(), act("nothing"))
		for _, err := range []error{fatal, (<-running).err, later} {
			seamtest.Contains(t, err, words...)
		}
	}
}

func TestCallsFailAfterClose(t *testing.T) {
	p := startSample(t, "5")
	p.Close()
	_, err := p.Plan(t.Context(), act("nothing"))
	seamtest.Equal(t, err, "the provider has been closed")
}

func TestAFileThatIsNoProviderIsNamed(t *testing.T) {
	folder := t.TempDir()
	for name, c := range map[string]struct {
		content string
		mode    os.FileMode
		want    string
	}{
		"missing":  {want: "no such file"},
		"plain":    {"text", 0o600, "permission denied"},
		"text":     {"text", 0o700, "exec format error"},
		"failing":  {"#!/bin/sh\necho 'usage: failing FILE' >&2; exit 2", 0o700, "usage: failing FILE"},
		"chatty":   {"#!/bin/sh\nwhile :; do echo hello; done", 0o700, "did not start as a Terraform provider"},
		"outdated": {"#!/bin/sh\necho '1|4|unix|/none|netrpc'; exec sleep 60", 0o700, "Plugin version: 4"},
	} {
		path := filepath.Join(folder, name)
		if c.mode != 0 {
			seamtest.Must(0, os.WriteFile(path, []byte(c.content), c.mode))
		}
		_, err := seam.Unseal(binary.New(path)).Start(t.Context(), seam.Options{Log: new(seamtest.Lines).Log})
		seamtest.Contains(t, err, path, c.want)
	}
}
