package acceptance_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/crosstest"
	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/tfside"
	"github.com/planbridge/planbridge/examples/files"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/fixture/namedcases"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

func TestAnUnchangedSuiteIsACrossTest(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "recording")
	run := command(nil, append([]string{"run", "--record", dir, "--"}, goTest(t, "./...")...)...)
	steps, err := recording.Read(dir)
	clitest.Check(t, err)
	run.wantAllAlike(t, len(steps))
	clitest.WantText(t, run.String(), "crosstest: so far 1 compared", "ok  \tgithub.com/planbridge/planbridge/examples/acceptance/sdkhelper")

	t.Run("it has every kind of call, on both protocols", func(t *testing.T) {
		var paths strings.Builder
		for _, step := range steps {
			for _, call := range step.Calls {
				paths.WriteString(call.Path + "\n")
			}
		}
		clitest.WantText(t, paths.String(), "5.Provider/ApplyResourceChange", "5.Provider/ImportResourceState", "5.Provider/ReadDataSource",
			"6.Provider/ApplyResourceChange", "6.Provider/CallFunction", "6.Provider/OpenEphemeralResource", "6.Provider/CloseEphemeralResource")
	})
	t.Run("only its owner can read the recording", func(t *testing.T) {
		names, err := filepath.Glob(filepath.Join(dir, "*"))
		clitest.Check(t, err)
		for _, name := range append(names, dir) {
			if info, err := os.Stat(name); err != nil || info.Mode().Perm()&0o077 != 0 {
				t.Errorf("%s: %v, %v", name, info.Mode(), err)
			}
		}
	})
	t.Run("each provider's schema is kept once", func(t *testing.T) {
		if schemas, _ := filepath.Glob(filepath.Join(dir, "schema-*")); len(schemas) != 2 {
			t.Errorf("there are %d", len(schemas))
		}
	})
	t.Run("it is replayed with the author's package", func(t *testing.T) {
		crosstest.Replay(clitest.FailsOnLog{TB: t}, &bridge.Package{
			Name: "disk", Prefix: "files", Upstream: sdkv2.New(files.Provider), CreateFirst: true,
			Resources: map[string]override.Resource{"files_file": {Fields: map[string]override.Field{"content": {Name: "text", Secret: override.Yes}}}},
		}, dir)
	})
}

// failures is a test that only notes how it fails.
type failures struct {
	testing.TB
	strings.Builder
}

func (f *failures) Errorf(format string, args ...any) { fmt.Fprintf(f, format+"\n", args...) }

// faulty is a bridge with a planted fault.
type faulty struct {
	bridge.Server
	fault string
}

func (f faulty) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	if f.fault == "an input is changed" && !req.GetPreview() {
		req.Properties.Fields["content"] = structpb.NewStringValue("jello")
	}
	resp, err := f.Server.Create(ctx, req)
	if f.fault == "an output is lost" && err == nil && !req.GetPreview() {
		resp.Properties.Fields["size"] = structpb.NewNullValue()
	}
	return resp, err
}

func (f faulty) Diff(ctx context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	if f.fault == "a spurious replacement" {
		return &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_SOME, Replaces: []string{"path"}, DeleteBeforeReplace: true}, nil
	}
	return f.Server.Diff(ctx, req)
}

func (f faulty) Read(ctx context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	resp, err := f.Server.Read(ctx, req)
	if f.fault == "a refresh loses the object" {
		return &pulumirpc.ReadResponse{}, err
	}
	return resp, err
}

func (f faulty) Delete(ctx context.Context, req *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	if f.fault == "a delete does nothing" {
		return &emptypb.Empty{}, nil
	}
	return f.Server.Delete(ctx, req)
}

func (f faulty) Invoke(ctx context.Context, req *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	resp, err := f.Server.Invoke(ctx, req)
	if f.fault == "a data source's result is wrong" && err == nil {
		resp.Return.Fields["mode"] = prop.Array()
	}
	return resp, err
}

func planted(fault string) func(bridge.Package) bridge.Server {
	return func(pkg bridge.Package) bridge.Server { return faulty{bridge.New(pkg), fault} }
}

func TestAPlantedFaultFailsASuiteThatPasses(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "recording")
	run := command(planted("an input is changed"), append([]string{"run", "--record", dir, "--"}, goTest(t, "-run", "File_basic", ".")...)...)
	defer removeFailureFolders(run.String())
	clitest.WantText(t, run.String(), "ok  \t",
		"step 2, files_file.note: last plan before the create: PlanResourceChange Config, at content\n    Terraform: \"hello\"\n    Pulumi:    \"jello\"\n")
	if run.code != 1 || run.compared != 5 || run.differ != 1 {
		t.Fatalf("want exit code 1, and the steps after the one that differs still compared; got %d after:\n%s", run.code, run)
	}
	folder := failureFolder.FindStringSubmatch(run.String())[1]
	for name, want := range map[string]string{"terraform_plugin_test.tf": `content = "hello"`, "Pulumi.yaml": "content: hello", "differences.txt": "jello"} {
		text, err := os.ReadFile(filepath.Join(folder, name))
		clitest.Check(t, err)
		clitest.WantText(t, string(text), want)
	}

	t.Run("its recording is sound", func(t *testing.T) { command(nil, "replay", dir).wantAllAlike(t, 5) })
	for fault, want := range map[string]string{
		"an output is lost":               "files_file.note: after the create: outputs, at size",
		"a delete does nothing":           "files_file.note: apply: operations\n    Terraform: delete\n    Pulumi:    none",
		"a spurious replacement":          "files_file.note: preview: action\n    Terraform: none\n    Pulumi:    replace",
		"a refresh loses the object":      "files_file.note: refresh: finding",
		"a data source's result is wrong": "data.files_file: apply: outputs, at mode",
	} {
		t.Run(fault, func(t *testing.T) {
			replayed := command(planted(fault), "replay", dir)
			defer removeFailureFolders(replayed.String())
			if clitest.WantText(t, replayed.String(), want); replayed.code != 1 || replayed.differ == 0 {
				t.Errorf("want exit code 1, got %d after:\n%s", replayed.code, replayed)
			}
		})
	}
	t.Run("a hook of the author's", func(t *testing.T) {
		found := &failures{TB: t}
		crosstest.Replay(found, &bridge.Package{Name: "files", Upstream: sdkv2.New(files.Provider), Resources: map[string]override.Resource{"files_file": {
			OnConfig: func(config normalize.Value) (normalize.Value, error) {
				return config.With("mode", normalize.String("0600")), nil
			},
		}}}, dir)
		defer removeFailureFolders(found.String())
		clitest.WantText(t, found.String(), "ValidateResourceConfig Config, at mode\n    Terraform: null\n    Pulumi:    \"0600\"")
	})
}

// forgetful drops the state that a failed create returns with its error.
type forgetful struct{ bridge.Server }

func (f forgetful) Create(ctx context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	resp, err := f.Server.Create(ctx, req)
	if err != nil {
		return nil, status.Error(codes.Unknown, status.Convert(err).Message())
	}
	return resp, nil
}

func TestAnObjectThatPulumiLosesIsADifference(t *testing.T) {
	t.Parallel()
	named := namedcases.Cases()
	failing := named[slices.IndexFunc(named, func(c namedcases.Case) bool { return strings.HasPrefix(c.Name, "a create fails after") })].Steps[0]
	entry, stop, err := tfside.Serve(t.Context(), &bridge.Package{Upstream: sdkv2.New(failing.Provider)})
	clitest.Check(t, err)
	defer stop()
	providers, err := json.Marshal(map[string]tfside.Reattach{"x": entry})
	clitest.Check(t, err)
	dir := t.TempDir()
	clitest.Check(t, os.WriteFile(filepath.Join(dir, "main.tf"), []byte(failing.HCL), 0o600))

	run := command(func(pkg bridge.Package) bridge.Server { return forgetful{bridge.New(pkg)} },
		"run", "--", "env", "TF_REATTACH_PROVIDERS="+string(providers), "terraform", "-chdir="+dir, "apply", "-auto-approve")
	defer removeFailureFolders(run.String())
	clitest.WantText(t, run.String(), "the state afterwards\n    Terraform: stored\n    Pulumi:    not stored\n")
}

var failureFolder = regexp.MustCompile("for the programs of this `terraform \\w+`, see (.*)")

func removeFailureFolders(output string) {
	for _, found := range failureFolder.FindAllStringSubmatch(output, -1) {
		os.RemoveAll(found[1])
	}
}
