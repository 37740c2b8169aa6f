package generated_test

import (
	"encoding/json"
	"log"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"
	"google.golang.org/grpc"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/crosstest/internal/stock"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	. "github.com/planbridge/planbridge/internal/fixture/casegen"
	"github.com/planbridge/planbridge/internal/fixture/casegen/framework"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/binary"
	"github.com/planbridge/planbridge/prc/protocol"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

// dialect is a library that providers are written with, and a way to run them.
type dialect struct {
	framework, executable bool
}

var withSDK, withFramework = dialect{}, dialect{framework: true}

func (d dialect) asExecutable(t *testing.T) dialect {
	clitest.Tool(t, toolchain.Pulumi)
	clitest.Tool(t, toolchain.Terraform)
	d.executable = true
	t.Setenv("XDG_CACHE_HOME", t.TempDir()) // for the schemas, now that the tools are found
	return d
}

func (d dialect) draw(seed int) Case {
	if d.framework {
		return WideFramework(seed)
	}
	return WideSDK(seed)
}

// served is what an executable reads from the file beside it.
type served struct {
	Framework bool
	Step      int
	Cases     []Case
}

func (s served) sdk() *schema.Provider               { return SDKProvider(s.Step, s.Cases...) }
func (s served) framework() tfprotov6.ProviderServer { return framework.Server(s.Step, s.Cases...) }

// TestMain also makes each link to this binary a provider executable.
func TestMain(m *testing.M) {
	const cookie = "TF_PLUGIN_MAGIC_COOKIE"
	if os.Getenv(cookie) == "" {
		m.Run()
		return
	}
	var s served
	text, err := os.ReadFile(os.Args[0] + ".json")
	if err == nil {
		err = json.Unmarshal(text, &s)
	}
	if err != nil {
		log.Fatal(err)
	}
	config := &plugin.ServeConfig{
		HandshakeConfig: plugin.HandshakeConfig{MagicCookieKey: cookie, MagicCookieValue: os.Getenv(cookie)},
		// SDKv2 panics on some nested sets, and that would end every case of the batch.
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.UnaryInterceptor(stock.SurvivePanic))...)
		},
		VersionedPlugins: map[int]plugin.PluginSet{6: {"provider": &tf6server.GRPCProviderPlugin{Name: Prefix, GRPCProvider: s.framework}}},
	}
	if !s.Framework {
		config.VersionedPlugins = map[int]plugin.PluginSet{5: {"provider": &tf5server.GRPCProviderPlugin{Name: Prefix, GRPCProvider: s.sdk().GRPCProvider}}}
	}
	plugin.Serve(config)
}

func (d dialect) provider(t *testing.T, step int, cases []Case) prc.Provider {
	switch s := (served{d.framework, step, cases}); {
	case d.executable:
		self, err := os.Executable()
		clitest.Check(t, err)
		text, err := json.Marshal(s)
		clitest.Check(t, err)
		link := filepath.Join(t.TempDir(), "terraform-provider-gen")
		clitest.Check(t, os.WriteFile(link+".json", text, 0o600))
		clitest.Check(t, os.Symlink(self, link))
		return binary.New(link)
	case d.framework:
		return protocol.New6(s.framework)
	default:
		return sdkv2.New(s.sdk)
	}
}

// packages returns the package of each step, with the overrides and the lock that the cases ask for.
func (d dialect) packages(t *testing.T, cases []Case) (all [MaxSteps]*bridge.Package) {
	var locked []Case
	for _, c := range cases {
		if c.Is.Any(Locked) {
			locked = append(locked, c)
		}
	}
	lockText := ""
	if len(locked) > 0 {
		lockText = lockOf(t, d.pkg(t, 0, locked))
	}
	for step := range all {
		all[step] = d.pkg(t, step, cases)
		all[step].Lock = lockText
	}
	return all
}

func (d dialect) pkg(t *testing.T, step int, cases []Case) *bridge.Package {
	pkg := &bridge.Package{Name: Prefix, Version: "1.0.0", Upstream: d.provider(t, step, cases), Resources: map[string]override.Resource{}}
	for _, c := range cases {
		o := override.Resource{Fields: d.fieldOverrides(c.RootAt(step).Fields, "", false)}
		if c.Is.Any(Respelled) {
			o.Token = Prefix + ":other/it:Other" + c.Name
		}
		if c.Is.Any(Hooked) {
			o.OnConfig = func(config normalize.Value) (normalize.Value, error) { return rebuilt(config), nil }
			o.OnState = func(state normalize.Value, _ int64) (normalize.Value, error) { return rebuilt(state), nil }
			o.OnPlan = func(_, _, planned normalize.Value) (normalize.Value, error) { return rebuilt(planned), nil }
		}
		pkg.Resources[c.Type()] = o
		if len(c.Settings) > 0 {
			pkg.Config = d.fieldOverrides(c.Settings, "", false)
		}
	}
	return pkg
}

// fieldOverrides also puts back the Sensitive flags that an SDKv2 executable does not show, as its author must.
func (d dialect) fieldOverrides(fields []*Field, parent string, inAttribute bool) map[string]override.Field {
	overrides := map[string]override.Field{}
	for _, f := range fields {
		var o override.Field
		if f.Is.Any(Respelled) {
			o.Name = "my" + strings.ReplaceAll(f.Name, "_", "")
		}
		if f.Is.Any(Concealed) || d.executable && !d.framework && f.Is.Any(Sensitive) && (inAttribute || f.Is.Any(Block)) {
			o.Secret = override.Yes
		}
		if f.Is.Any(Unflattened) {
			o.Flatten = override.No
		}
		path := shape.JoinPath(parent, f.Name)
		if o.Name != "" || o.Secret != override.Default || o.Flatten != override.Default {
			overrides[path] = o
		}
		maps.Copy(overrides, d.fieldOverrides(f.Members(), path, inAttribute || !f.Is.Any(Block)))
	}
	return overrides
}

// rebuilt takes a value apart and puts it together again, as a hook can.
func rebuilt(v normalize.Value) normalize.Value {
	for _, key := range v.Keys() {
		v = v.With(key, rebuilt(v.Get(key)))
	}
	if v.IsList() {
		return v.MapElems(func(_ int, elem normalize.Value) normalize.Value { return rebuilt(elem) })
	}
	return v
}

func lockOf(t *testing.T, pkg *bridge.Package) string {
	instance, err := trace.Start(t.Context(), seam.Unseal(pkg.Upstream))
	clitest.Check(t, err)
	defer instance.Close()
	shapes, err := shape.NewPackage(instance.Catalog, shape.Rules{Name: pkg.Name, Config: pkg.Config, Resources: pkg.Resources})
	clitest.Check(t, err)
	text, err := lock.Write(shapes)
	clitest.Check(t, err)
	return text
}
