package enginelog_test

import (
	"context"
	"net"
	"strings"
	"sync/atomic"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/internal/pulumi/enginelog"
	"github.com/planbridge/planbridge/internal/seam"
)

type engine struct {
	pulumirpc.UnimplementedEngineServer
	lines chan string
}

func (e engine) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	e.lines <- req.GetSeverity().String() + " " + req.GetMessage()
	return &emptypb.Empty{}, nil
}

// words stands for a redactor. It hides the word that it learned last.
type words struct{ last atomic.Pointer[string] }

func (w *words) Add(word string) { w.last.Store(&word) }

func (w *words) Redact(text string) string {
	if word := w.last.Load(); word != nil {
		return strings.ReplaceAll(text, *word, "[secret]")
	}
	return text
}

func connectTo(t *testing.T, secrets *words) (*enginelog.Logger, engine) {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	e, server := engine{lines: make(chan string, 100)}, grpc.NewServer()
	pulumirpc.RegisterEngineServer(server, e)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)

	logger := enginelog.New(secrets.Redact)
	if err := logger.Connect(listener.Addr().String()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(logger.Close)
	return logger, e
}

// connect returns a logger, and a function that returns what has reached the engine since its last call.
func connect(t *testing.T, secrets *words) (*enginelog.Logger, func() string) {
	t.Helper()
	logger, e := connectTo(t, secrets)
	return logger, func() string {
		logger.Flush()
		var lines []string
		for len(e.lines) > 0 {
			lines = append(lines, <-e.lines)
		}
		return strings.Join(lines, ", ")
	}
}

func TestTFLogChoosesWhatIsShownWithoutDebug(t *testing.T) {
	for setting, want := range map[string]string{
		"":       "DEBUG d\ni, WARNING w, WARNING e",
		" Info ": "DEBUG d, INFO i, WARNING w, WARNING e",
		"error":  "DEBUG d\ni\nw, WARNING e",
		"off":    "DEBUG d\ni\nw\ne",
	} {
		t.Setenv("TF_LOG", setting)
		logger, received := connect(t, new(words))
		hold := logger.Hold("")
		for i, level := range []seam.Level{seam.Debug, seam.Info, seam.Warn, seam.Error} {
			logger.Provider(level, "", "diwe"[i:i+1], enginelog.Origin{}, new(words).Redact)
		}
		hold.Release()
		if got := received(); got != want {
			t.Errorf("TF_LOG=%q: got %s", setting, got)
		}
	}
}

func TestTheBridgeSaysAThingOnceForEachResource(t *testing.T) {
	logger, received := connect(t, new(words))
	for _, urn := range []string{"a", "a", "b"} {
		logger.Say(pulumirpc.LogSeverity_WARNING, urn, "mind the gap")
	}
	if got := received(); got != "WARNING mind the gap, WARNING mind the gap" {
		t.Error(got)
	}
}

func TestDebugLinesAboutOneResourceShareACallUnlessTheLogIsAskedFor(t *testing.T) {
	for setting, want := range map[string]string{
		"":      "DEBUG a [secret]\na hunter2, DEBUG b hunter2, DEBUG a hunter2",
		"debug": "DEBUG a [secret], DEBUG a hunter2, DEBUG b hunter2, DEBUG a hunter2",
	} {
		t.Setenv("TF_LOG", setting)
		logger, received := connect(t, new(words))
		masks := make([]words, 4)
		masks[0].Add("hunter2")
		hold := logger.Hold("")
		for i, urn := range []string{"a", "a", "b", "a"} {
			logger.Provider(seam.Debug, urn, urn+" hunter2", enginelog.Origin{}, masks[i].Redact)
		}
		hold.Release()
		if got := received(); got != want {
			t.Errorf("TF_LOG=%q: got %q", setting, got)
		}
	}
}

func TestADebugLineArrivesWithNoFlush(t *testing.T) {
	t.Setenv("TF_LOG", "")
	logger, e := connectTo(t, new(words))
	for _, line := range []string{"still creating", "still at it"} {
		logger.Provider(seam.Debug, "", line, enginelog.Origin{}, new(words).Redact)
		if got := <-e.lines; got != "DEBUG "+line {
			t.Error(got)
		}
	}
}
