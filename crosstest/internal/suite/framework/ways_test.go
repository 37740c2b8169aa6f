// Package framework_test brings one framework provider to the real CLI in every way there is.
package framework_test

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	sdk "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pulumicli"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/protocol"
)

// zooAddress has no host, which the provider must get all the same.
const zooAddress = "acme/zoo"

func server5() tfprotov5.ProviderServer { return providerserver.NewProtocol5(&zoo{protocol: 5})() }
func server6() tfprotov6.ProviderServer { return providerserver.NewProtocol6(&zoo{protocol: 6})() }

// TestMain makes the test binary the provider's executable too, under the names exe5 and exe6, and the yard's.
func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "exe5":
		mux, err := tf5muxserver.NewMuxServer(context.Background(), sdkZoo().GRPCProvider, server5)
		if err != nil {
			log.Fatal(err)
		}
		plugin.Serve(&plugin.ServeOpts{GRPCProviderFunc: mux.ProviderServer})
	case "exe6":
		plugin.Serve(&plugin.ServeOpts{GRPCProviderV6Func: server6})
	case "yard5", "yard6":
		serveYard(filepath.Base(os.Args[0]))
	default:
		m.Run()
	}
}

// A way is one package. One with no upstream is an executable behind the no-code plugin.
type way struct {
	name          string
	upstream      prc.Provider
	nested, muxed bool
}

var muxed = protocol.NewMux(sdkZoo, func(*sdk.Provider) tfprotov6.ProviderServer { return server6() })

var ways = []way{
	{name: "five", upstream: protocol.New5(server5)},
	{name: "six", upstream: protocol.New6(server6), nested: true},
	{name: "mux", upstream: muxed, nested: true, muxed: true},
	{name: "exe5", muxed: true},
	{name: "exe6", nested: true},
}

func zooPackage(name string, upstream prc.Provider) bridge.Package {
	return bridge.Package{Name: name, Version: "1.0.0", Prefix: "zoo", Address: zooAddress, Upstream: upstream}
}

// everyWay is a stack whose programs are repeated for each way, with WAY standing for its name.
type everyWay struct {
	*clitest.Stack
	t *testing.T
}

func newEveryWay(t *testing.T) everyWay {
	t.Helper()
	s := everyWay{clitest.New(t), t}
	noCode := clitest.Build(t, "../../../../cmd/pulumi-resource-planbridge")
	s.Install("planbridge", "1.0.0", noCode)
	s.Env = []string{"XDG_CACHE_HOME=" + t.TempDir()}
	s.WriteProgram("")
	self, err := os.Executable()
	clitest.Check(t, err)
	for _, w := range ways {
		if w.upstream == (prc.Provider{}) {
			clitest.Check(t, os.Symlink(self, filepath.Join(s.Dir, w.name)))
			s.Run("package", "add", noCode, w.name, "1.0.0", "--", "--name", w.name, "--address", zooAddress)
		} else {
			s.Attach(w.name, func() (pulumirpc.ResourceProviderServer, error) {
				return bridge.New(zooPackage(w.name, w.upstream)), nil
			})
		}
	}
	return s
}

// lines repeats a text. A line that ends in "# nested" or "# muxed" is for those ways only.
func lines(text string) string {
	var all strings.Builder
	for _, w := range ways {
		for line := range strings.Lines(text) {
			if (w.nested || !strings.Contains(line, "# nested")) && (w.muxed || !strings.Contains(line, "# muxed")) {
				all.WriteString(strings.ReplaceAll(line, "WAY", w.name))
			}
		}
	}
	return all.String() + "\n"
}

func (s everyWay) write(variables, resources, outputs string) {
	s.t.Helper()
	program := []string{"config:", lines("\n  WAY:journal: {value: '" + s.journal("WAY") + "'}\n")}
	for section, text := range map[string]string{"variables": variables, "resources": resources, "outputs": outputs} {
		if text != "" {
			program = append(program, section+":", lines(text))
		}
	}
	s.WriteProgram(strings.Join(program, ""))
}

func (s everyWay) journal(name string) string { return filepath.Join(s.Dir, name+".journal") }

// wantJournal checks, in any order, what each provider has noted since the last time.
func (s everyWay) wantJournal(want ...string) {
	s.t.Helper()
	for _, w := range ways {
		noted, err := os.ReadFile(s.journal(w.name))
		if !errors.Is(err, os.ErrNotExist) {
			clitest.Check(s.t, errors.Join(err, os.Remove(s.journal(w.name))))
		}
		got := strings.FieldsFunc(string(noted), func(r rune) bool { return r == '\n' })
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			s.t.Errorf("%s noted %q, want %q", w.name, got, want)
		}
	}
}

// wantChanges takes lines of a resource's name, a colon and its operations.
func (s everyWay) wantChanges(result pulumicli.Result, text string) {
	s.t.Helper()
	s.WantChanges(result, pairs(text))
}

// wantValues takes lines of a path, a colon and JSON, in which every secret is "SECRET". A path starts
// with a resource's name or a program's output.
func (s everyWay) wantValues(text string) {
	s.t.Helper()
	state := s.State()
	all := maps.Clone(state.Outputs)
	if all == nil {
		all = map[string]any{}
	}
	for name, resource := range state.Resources {
		all[name] = resource.Outputs
	}
	for path, want := range pairs(text) {
		var found any = all
		for key := range strings.SplitSeq(path, ".") {
			object, _ := found.(map[string]any)
			found = object[key]
		}
		if got, _ := json.Marshal(plain(found)); string(got) != want {
			s.t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func plain(v any) any {
	if _, secret := pulumicli.Secret(v); secret {
		return "SECRET"
	}
	switch v := v.(type) {
	case []any:
		for i := range v {
			v[i] = plain(v[i])
		}
	case map[string]any:
		maps.DeleteFunc(v, func(_ string, field any) bool { return field == nil })
		for key := range v {
			v[key] = plain(v[key])
		}
	}
	return v
}

func pairs(text string) map[string]string {
	found := map[string]string{}
	for line := range strings.Lines(lines(text + "\n")) {
		line, _, _ = strings.Cut(line, "#")
		if key, value, ok := strings.Cut(line, ":"); ok {
			found[strings.TrimSpace(key)] = strings.TrimSpace(value)
		}
	}
	return found
}

// wantSaid checks that the engine showed a message about a resource.
func (s everyWay) wantSaid(result pulumicli.Result, resource, message string) {
	s.t.Helper()
	for name := range pairs(resource + ":") {
		if !slices.ContainsFunc(result.Diagnostics, func(d pulumicli.Diagnostic) bool {
			return d.URN.Name() == name && strings.Contains(d.Message, message)
		}) {
			s.t.Fatalf("nothing about %s says %q:\n%s", name, message, result.Output)
		}
	}
}
