package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	goplugin "github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"

	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/attach"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// debugPet serves pet as under -debug, and returns its entry for the variable.
func debugPet(t *testing.T) (entry string, stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	started, ended := make(chan *goplugin.ReattachConfig), make(chan struct{})
	go func() {
		_ = tf5server.Serve("pet", func() tfprotov5.ProviderServer { return pet(feline).GRPCProvider() },
			tf5server.WithDebug(ctx, started, ended), tf5server.WithoutLogStderrOverride())
	}()
	config := <-started
	entry = fmt.Sprintf(`{"Protocol":"grpc","ProtocolVersion":5,"Pid":%d,"Test":true,"Addr":{"Network":%q,"String":%q}}`,
		config.Pid, config.Addr.Network(), config.Addr.String())
	return entry, func() {
		cancel()
		<-ended
	}
}

func TestARunningProviderIsUsedAndLeftRunning(t *testing.T) {
	t.Setenv("TF_LOG_SDK", "off")
	entry, stop := debugPet(t)
	defer stop()
	stack := newStack(t, newMirror(t))
	stack.Env = append(stack.Env, attach.Variable+`={"registry.terraform.io/acme/pet":`+entry+"}")
	wantOutput(t, stack.Run("package", "add", pluginName, "acme/pet"), "no executable of its own")
	stack.Run("config", "set", "pet:owner", "ann")
	edit(t, stack, "\nresources:\n  tom: {type: 'pet:Cat', properties: {name: tom}}")
	created := stack.Run("up", "--skip-preview")
	stack.WantChanges(created, map[string]string{"tom": "create"})
	wantOutput(t, created, fmt.Sprint("served by the process ", os.Getpid()))

	newMirror(t).moveTo(t, "none")
	pinned := add(t, petIn(t, t.TempDir(), feline), "--address", "registry.opentofu.org/acme/pet").saved(t)
	write(t, pinned.Path, "#!/bin/sh\nexit 1\n")
	t.Setenv(attach.Variable, `{"acme/other": {}, "Acme/Pet":`+entry+"}")
	clitest.Check(t, open(t, pinned))
	unpinned := add(t, "acme/pet", feline).saved(t)

	for text, want := range map[string]string{
		"":                           "was added as a running provider",
		`{"acme/dog":` + entry + "}": "was added as a running provider",
		"'{}'":                       "is not the JSON",
		`{"a/b/c/d": {}}`:            "is no provider address",
		`{"acme/pet": {}}`:           "must have the Protocol grpc",
		`{"acme/pet":` + strings.Replace(entry, `"unix"`, `"udp"`, 1) + "}": "Network is unix or tcp",
	} {
		t.Setenv(attach.Variable, text)
		wantError(t, open(t, unpinned), want)
	}
	t.Setenv(attach.Variable, `{"acme/pet":`+entry+"}")
	stop()
	wantError(t, open(t, unpinned), "does not run")
}

func TestRelativePlacesOfProvidersStartInTheProject(t *testing.T) {
	random := standIn(t, toolchain.RandomProvider)
	mirrorAt := func(path string) string {
		return fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", path)
	}
	for _, tool := range []*toolchain.Tool{toolchain.Terraform, toolchain.Tofu} {
		cli := clitest.Tool(t, tool)
		for folder, c := range map[string]struct{ settings, arguments string }{
			"tests/mirror":        {mirrorAt("tests/mirror"), "-lockfile=readonly -backend-config=missing.hcl"},
			"../vendor":           {mirrorAt("../vendor"), "-upgrade"},
			"terraform.d/plugins": {},
			"my plugins":          {mirrorAt("none"), `-lockfile readonly -plugin-dir "my plugins" -reconfigure`},
		} {
			t.Run(tool.Name()+" "+folder, func(t *testing.T) {
				m := newMirror(t)
				m.moveTo(t, cli)
				write(t, m.settings, c.settings)
				t.Setenv("TF_CLI_ARGS_init", c.arguments)
				refuseTheNetwork(t) // with no settings, the CLI may ask a registry
				write(t, filepath.Join(folder, "registry.invalid/acme/dice/1.2.0", platform, "terraform-provider-dice"), random)
				for _, own := range []string{"main.tf", ".terraform.lock.hcl", "tests/a.tftest.hcl"} {
					write(t, own, "not for us")
				}
				project, err := os.Getwd()
				clitest.Check(t, err)
				before := len(filesIn(t, project))
				clitest.Check(t, os.Mkdir("program", 0o755))
				t.Chdir("program")

				saved := add(t, "registry.invalid/acme/dice").saved(t)
				t.Setenv("PLANBRIDGE_TERRAFORM", "none")
				clitest.Check(t, open(t, saved))
				if files := filesIn(t, project); len(files) != before+1 || files[filepath.Join(project, ".terraform.lock.hcl")] != "not for us" {
					t.Errorf("the project has more than a new lock: %q", files)
				}
			})
		}
	}
}

func refuseTheNetwork(t *testing.T) {
	t.Helper()
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	for name, value := range map[string]string{"HTTPS_PROXY": server.URL, "NO_PROXY": "", "no_proxy": ""} {
		t.Setenv(name, value)
	}
}

func TestAFetchRemovesProvidersThatNobodyHasUsedForAMonth(t *testing.T) {
	random, terraform := standIn(t, toolchain.RandomProvider), clitest.Tool(t, toolchain.Terraform)
	m := newMirror(t)
	m.moveTo(t, terraform)
	pins := map[string]parameters{}
	for _, name := range []string{"forgotten", "running", "used", "new"} {
		m.publish(t, "localhost/acme/"+name, "1.0.0", random)
		if name != "new" {
			pins[name] = add(t, "localhost/acme/"+name).saved(t)
		}
	}
	running := newPlugin()
	defer running.Close()
	_, err := running.Parameterize(t.Context(), withArguments("localhost/acme/running"))
	clitest.Check(t, err)

	cache, err := os.UserCacheDir()
	clitest.Check(t, err)
	store := filepath.Join(cache, "planbridge", "providers-1")
	write(t, filepath.Join(store, "draft-killed", "file"), "")
	write(t, filepath.Join(store, "gone.use.lock"), "")
	entries := func() []string {
		all, err := filepath.Glob(filepath.Join(store, "*"))
		clitest.Check(t, err)
		return all
	}
	for _, entry := range entries() {
		clitest.Check(t, os.Chtimes(entry, time.Time{}, time.Now().AddDate(0, 0, -31)))
	}
	clitest.Check(t, open(t, pins["used"]))
	pins["new"] = add(t, "localhost/acme/new").saved(t)

	left := slices.DeleteFunc(entries(), func(entry string) bool {
		folder, _, isLock := strings.Cut(filepath.Base(entry), ".")
		return isLock && exists(filepath.Join(store, folder))
	})
	if len(left) != 3 {
		t.Errorf("want three providers with their locks, and have %q", left)
	}
	t.Setenv("PLANBRIDGE_TERRAFORM", "none")
	for name, saved := range pins {
		if err := open(t, saved); (err != nil) != (name == "forgotten") {
			t.Errorf("%s: %v", name, err)
		}
	}
}
