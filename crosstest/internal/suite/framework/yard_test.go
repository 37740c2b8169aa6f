package framework_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/crosstest/internal/tfside"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/binary"
	"github.com/planbridge/planbridge/prc/protocol"
)

const (
	crateToken = "yard:index/crate:Crate"
	binToken   = "yard:index/bin:Bin"
	hornToken  = "yard:index/runHorn:runHorn"
)

var muxedYard = protocol.NewMux(sdkYard, func(*sdk.Provider) tfprotov6.ProviderServer { return yard6(binsOnSix{}) })

// yardExecutable gives this test binary one of the names under which it is the yard.
func yardExecutable(t *testing.T, name string) string {
	t.Helper()
	self, err := os.Executable()
	link := filepath.Join(t.TempDir(), name)
	clitest.Check(t, errors.Join(err, os.Symlink(self, link)))
	return link
}

// A yardWay is a configured bridge, and the engine that it speaks to.
type yardWay struct {
	bridge.Server
	*listeningEngine
	t                   *testing.T
	six, muxed, process bool
}

func inEveryYard(t *testing.T, test func(*testing.T, yardWay)) {
	t.Helper()
	for _, w := range []struct {
		name     string
		upstream prc.Provider
		yardWay
	}{
		{"five", protocol.New5(func() tfprotov5.ProviderServer { return yard5() }), yardWay{}},
		{"six", protocol.New6(func() tfprotov6.ProviderServer { return yard6() }), yardWay{six: true}},
		{"mux", muxedYard, yardWay{six: true, muxed: true}},
		{"mux5", protocol.NewMux5(sdkYard, func(*sdk.Provider) tfprotov5.ProviderServer { return yard5(bins{}) }), yardWay{muxed: true}},
		{"exe5", binary.New(yardExecutable(t, "yard5")), yardWay{muxed: true, process: true}},
		{"exe6", binary.New(yardExecutable(t, "yard6")), yardWay{six: true, process: true}},
	} {
		t.Run(w.name, func(t *testing.T) {
			startJournal(t)
			w.t, w.listeningEngine = t, &listeningEngine{}
			engine := grpc.NewServer()
			pulumirpc.RegisterEngineServer(engine, w.listeningEngine)
			address, err := stock.Listen(engine)
			clitest.Check(t, err)
			defer engine.Stop()

			w.Server = bridge.New(bridge.Package{Name: "yard", Upstream: w.upstream})
			defer w.Close()
			_, err = w.Handshake(t.Context(), &pulumirpc.ProviderHandshakeRequest{EngineAddress: address.String(), InvokeWithPreview: true})
			clitest.Check(t, err)
			_, err = w.Configure(t.Context(), &pulumirpc.ConfigureRequest{})
			clitest.Check(t, err)
			test(t, w.yardWay)
		})
	}
}

func (w yardWay) cancel() {
	if _, err := w.Cancel(context.Background(), &emptypb.Empty{}); err != nil {
		w.t.Error(err)
	}
}

type listeningEngine struct {
	pulumirpc.UnimplementedEngineServer
	mutex sync.Mutex
	lines []string
}

func (e *listeningEngine) Log(_ context.Context, req *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if req.GetSeverity() != pulumirpc.LogSeverity_DEBUG {
		e.lines = append(e.lines, req.GetSeverity().String()+" "+req.GetMessage())
	}
	return &emptypb.Empty{}, nil
}

// shown returns what the user was shown since the last time.
func (e *listeningEngine) shown() (lines []string) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	lines, e.lines = e.lines, nil
	return lines
}

// await reports whether the user comes to be shown a line.
func (e *listeningEngine) await(line string) bool {
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(5 * time.Millisecond) {
		if slices.Contains(e.shown(), line) {
			return true
		}
	}
	return false
}

func startJournal(t *testing.T) {
	t.Helper()
	t.Setenv(yardJournal, filepath.Join(t.TempDir(), "journal"))
}

// handed returns what the yard has noted since the last time.
func handed(t *testing.T) []string {
	t.Helper()
	noted, err := os.ReadFile(os.Getenv(yardJournal))
	if !errors.Is(err, os.ErrNotExist) {
		clitest.Check(t, errors.Join(err, os.Remove(os.Getenv(yardJournal))))
	}
	return strings.FieldsFunc(string(noted), func(r rune) bool { return r == '\n' })
}

// wantHanded compares with Terraform's notes. That validates and plans more than once, so repeats do not count.
func (w yardWay) wantHanded(terraforms []string) {
	w.t.Helper()
	want := slices.DeleteFunc(slices.Clone(terraforms), func(line string) bool { return !w.six && strings.HasPrefix(line, onlyOnSix) })
	distinct := func(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }
	if diff := cmp.Diff(distinct(want), distinct(handed(w.t))); diff != "" || len(want) == 0 {
		w.t.Errorf("the provider is handed (-Terraform +Pulumi):\n%s", diff)
	}
}

// terraformInYard runs one command on one file, and returns its output and what the yard has noted.
func terraformInYard(t *testing.T, name, content string, args ...string) (output string, noted []string) {
	t.Helper()
	startJournal(t)
	attached, stop, err := tfside.Serve(t.Context(), &bridge.Package{Upstream: muxedYard})
	clitest.Check(t, err)
	defer stop()
	providers, err := json.Marshal(map[string]tfside.Reattach{"registry.terraform.io/hashicorp/yard": attached})
	cmd := exec.CommandContext(t.Context(), clitest.Tool(t, toolchain.TerraformWithQuery), args...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"TF_REATTACH_PROVIDERS=" + string(providers), "CHECKPOINT_DISABLE=1", "HOME=" + cmd.Dir}
	clitest.Check(t, errors.Join(err,
		os.WriteFile(filepath.Join(cmd.Dir, "provider.tf"), []byte(`provider "yard" {}`), 0o600),
		os.WriteFile(filepath.Join(cmd.Dir, name), []byte(content), 0o600)))
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, printed)
	}
	return string(printed), handed(t)
}

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func wantFailure(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, want one with %q", err, want)
	}
}

func TestTheCLIListsImportsAndRunsAnActionOnlyOutsideAPreview(t *testing.T) {
	startJournal(t)
	s, noCode := clitest.New(t), clitest.Build(t, "../../../../cmd/pulumi-resource-planbridge")
	s.Install("planbridge", "1.0.0", noCode)
	s.Env = []string{"XDG_CACHE_HOME=" + t.TempDir()}
	s.KeepSecret("open-sesame")
	s.WriteProgram("")
	executable := yardExecutable(t, "yard5")
	s.Run("package", "add", noCode, executable, "1.0.0", "--", "--name", "yard")
	do := []string{"do", "--package", noCode + " " + executable + " 1.0.0 --name yard"}
	runs := func() int {
		return len(slices.DeleteFunc(handed(t), func(line string) bool { return !strings.HasPrefix(line, "invoke action") }))
	}

	var found []struct{ ID, Name string }
	clitest.Check(t, json.Unmarshal([]byte(s.Run(append(do, "yard:Crate", "list", "--zone-name", "dock", "--stock", "9", "--count", "3")...).Stdout), &found))
	if len(found) != 3 || found[2].Name != "crate 2 in dock" {
		t.Fatalf("the list is %v", found)
	}
	s.Run(append(do, "yard:runHorn", "--tune-name", "reveille", "--dry-run")...)
	if refused := s.Fail(append(do, "yard:runHorn", "--tune-name", "bad")...).Output; !strings.Contains(refused, "tuneName: no such tune") {
		t.Errorf("an invalid action says:\n%s", refused)
	}
	wantEqual(t, runs(), 0)

	s.WriteProgram(`
variables:
  horn: {fn::invoke: {function: "yard:runHorn", arguments: {tuneName: "${it.label}", keyCode: {fn::secret: open-sesame}}, return: action}}
resources:
  it: {type: "yard:Crate", properties: {label: dock/9007199254740995}, options: {import: '` + found[2].ID + `'}}
outputs: {horn: "${horn}"}`)
	shown := s.Run("up").Output // with its preview
	wantEqual(t, runs(), 1)
	for _, line := range []string{"runHorn: would run", "runHorn: toot", "runHorn: done", "1 imported"} {
		if !strings.Contains(shown, line) {
			t.Errorf("the update does not show %q:\n%s", line, shown)
		}
	}
	s.Env = append(s.Env, "PULUMI_SKIP_CONFIRMATIONS=false")
	s.Run("refresh", "--run-program", "--preview-only")
	s.Run("destroy", "--run-program", "--preview-only")
	wantEqual(t, runs(), 0)
	// No request tells these commands from an update, and a hook that runs before a delete needs its action.
	s.Run("refresh", "--run-program", "--skip-preview", "--yes")
	wantEqual(t, runs(), 1)
}

func TestTheNoCodePluginsPatternsChooseActionsAndLists(t *testing.T) {
	s, noCode := clitest.New(t), clitest.Build(t, "../../../../cmd/pulumi-resource-planbridge")
	s.Env = []string{"XDG_CACHE_HOME=" + t.TempDir()}
	executable := yardExecutable(t, "yard5")
	for flag, want := range map[string][]string{
		"--include=yard_horn,yard_bin": {binToken, hornToken, "listInputs"},
		"--exclude=yard_horn,yard_bin": {crateToken, "listInputs", "CrateListFilter"},
	} {
		schema := s.Run("package", "get-schema", noCode, executable, "1.0.0", "--", "--name", "yard", flag).Stdout
		all := []string{binToken, hornToken, crateToken, "listInputs", "CrateListFilter"}
		wantEqual(t, slices.DeleteFunc(all, func(name string) bool { return !strings.Contains(schema, name) }), want)
	}
}

func TestTheNoCodePluginsOverridesReachActionsAndLists(t *testing.T) {
	startJournal(t)
	s, noCode := clitest.New(t), clitest.Build(t, "../../../../cmd/pulumi-resource-planbridge")
	s.Env = []string{"XDG_CACHE_HOME=" + t.TempDir()}
	s.WriteProgram("")
	override := func(text string) {
		clitest.Check(t, os.WriteFile(filepath.Join(s.Dir, "planbridge.yard.yaml"), []byte(text), 0o600))
	}
	do := []string{"do", "--package", noCode + " " + yardExecutable(t, "yard5") + " 1.0.0 --name yard"}

	override("actions: {yard_hron: {}}\nlists: {yard_crate: {token: 'yard:index/box:Box'}}")
	refused := s.Fail(append(do, "yard:Crate", "list")...).Output
	clitest.WantText(t, refused, `yard.yaml:1: actions.yard_hron: the provider has no such action; did you mean "yard_horn"?`)
	clitest.WantText(t, refused, "yard.yaml:2: lists.yard_crate: a list has its resource's token and page; it takes only omit and fields")

	override(`
actions: {yard_horn: {token: "yard:index/honk:honk", fields: {tune_name: {name: tune}}}}
lists: {yard_crate: {fields: {zone_name: {name: zone, secret: true}}}}`)
	clitest.WantText(t, s.Run(append(do, "yard:honk", "--tune", "reveille")...).Stdout, "yard_horn")
	clitest.WantText(t, s.Run(append(do, "yard:Crate", "list", "--zone", "dock")...).Stdout, "crate 0 in [secret]")
}
