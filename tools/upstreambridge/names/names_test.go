// Package names_test holds the OpenStack example's tokens and names to those that pulumi-terraform-bridge gives the
// same provider, and reads its mapping with that bridge's own type.
package names_test

import (
	"bufio"
	"encoding/json"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/tokens"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	shimv2 "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim/sdk-v2"
	pschema "github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"github.com/terraform-provider-openstack/terraform-provider-openstack/v3/openstack"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/planbridge/planbridge/internal/dev/clitest"
)

const example = "../../../examples/openstack/pulumi-resource-openstack"

func start(t *testing.T, pkg string) pulumirpc.ResourceProviderClient {
	cmd := exec.CommandContext(t.Context(), clitest.Build(t, pkg))
	stdout, err := cmd.StdoutPipe()
	clitest.Check(t, err)
	clitest.Check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the context has killed it
	port, err := bufio.NewReader(stdout).ReadString('\n')
	clitest.Check(t, err)
	conn, err := grpc.NewClient("127.0.0.1:"+strings.TrimSpace(port), grpc.WithTransportCredentials(insecure.NewCredentials()))
	clitest.Check(t, err)
	t.Cleanup(func() { conn.Close() })
	return pulumirpc.NewResourceProviderClient(conn)
}

// onThePeer gives each type the module of its second word, as the example does.
func onThePeer() *info.Provider {
	upstream := openstack.Provider()
	modules := map[string]bool{}
	for _, name := range slices.Concat(slices.Collect(maps.Keys(upstream.ResourcesMap)), slices.Collect(maps.Keys(upstream.DataSourcesMap))) {
		modules[strings.Split(name, "_")[1]+"_"] = true
	}
	p := &info.Provider{Name: "openstack", P: shimv2.NewProvider(upstream)}
	p.MustComputeTokens(tokens.KnownModules("openstack_", "", slices.Collect(maps.Keys(modules)), tokens.MakeStandard("openstack")))
	return p
}

// A spelling is a token and a path below it, such as "pet:index/dog:Dog.toys[].size".
type spellings map[string]bool

// spelledByPeer applies pulumi-terraform-bridge's naming functions to a provider's description.
func spelledByPeer(p *info.Provider) spellings {
	all := spellings{}
	all.addFields("provider", p.P.Schema(), p.Config)
	for name, r := range p.Resources {
		all[string(r.Tok)] = true
		all.addFields(string(r.Tok), p.P.ResourcesMap().Get(name).Schema(), r.Fields)
	}
	for name, d := range p.DataSources {
		all[string(d.Tok)] = true
		all.addFields(string(d.Tok), p.P.DataSourcesMap().Get(name).Schema(), d.Fields)
	}
	return all.withoutIDs()
}

func (all spellings) addFields(parent string, fields shim.SchemaMap, overrides map[string]*info.Schema) {
	for name, field := range fields.Range {
		path, override := parent+"."+tfbridge.TerraformToPulumiNameV2(name, fields, overrides), overrides[name]
		if kind := field.Type(); (kind == shim.TypeList || kind == shim.TypeSet) && !tfbridge.IsMaxItemsOne(field, override) {
			path += "[]"
		}
		all[path] = true
		if object, ok := field.Elem().(shim.Resource); ok {
			var inner map[string]*info.Schema
			if override != nil && override.Elem != nil {
				inner = override.Elem.Fields
			}
			all.addFields(path, object.Schema(), inner)
		}
	}
}

func spelledBySchema(t *testing.T, provider pulumirpc.ResourceProviderClient) spellings {
	resp, err := provider.GetSchema(t.Context(), &pulumirpc.GetSchemaRequest{})
	clitest.Check(t, err)
	var spec pschema.PackageSpec
	clitest.Check(t, json.Unmarshal([]byte(resp.GetSchema()), &spec))
	all := spellings{}
	all.addProperties("provider", spec.Provider.InputProperties, &spec)
	for token, r := range spec.Resources {
		all[token] = true
		all.addProperties(token, r.InputProperties, &spec)
		all.addProperties(token, r.Properties, &spec)
	}
	for token, f := range spec.Functions {
		if token == spec.Provider.Methods["terraformConfig"] {
			continue
		}
		all[token] = true
		all.addProperties(token, f.ReturnType.ObjectTypeSpec.Properties, &spec)
	}
	return all.withoutIDs()
}

func (all spellings) addProperties(parent string, properties map[string]pschema.PropertySpec, spec *pschema.PackageSpec) {
	for name, property := range properties {
		path, typ := parent+"."+name, property.TypeSpec
		if typ.Items != nil {
			path, typ = path+"[]", *typ.Items
		}
		all[path] = true
		all.addProperties(path, spec.Types[strings.TrimPrefix(typ.Ref, "#/types/")].Properties, spec)
	}
}

// withoutIDs drops the top-level id, which both bridges add outside the provider's own schema.
func (all spellings) withoutIDs() spellings {
	maps.DeleteFunc(all, func(path string, _ bool) bool { return strings.HasSuffix(path, ".id") && strings.Count(path, ".") == 1 })
	return all
}

func wantSame(t *testing.T, got, want spellings) {
	t.Helper()
	t.Logf("%d tokens and properties", len(want))
	if len(want) == 0 {
		t.Error("there is nothing to compare")
	}
	for _, path := range slices.Sorted(maps.Keys(want)) {
		if !got[path] {
			t.Error("missing:", path)
		}
	}
	for _, path := range slices.Sorted(maps.Keys(got)) {
		if !want[path] {
			t.Error("extra:", path)
		}
	}
}

func TestEveryTokenAndNameIsThePeers(t *testing.T) {
	ours := spelledBySchema(t, start(t, example))
	// pulumi-terraform-bridge has no way to give a data source its timeouts.
	maps.DeleteFunc(ours, func(path string, _ bool) bool {
		return strings.Contains(path, ":get") && strings.Contains(path, ".timeouts")
	})
	wantSame(t, ours, spelledByPeer(onThePeer()))
}

func mappingOf(t *testing.T, provider pulumirpc.ResourceProviderClient, name string) *info.Provider {
	resp, err := provider.GetMapping(t.Context(), &pulumirpc.GetMappingRequest{Key: "terraform", Provider: name})
	clitest.Check(t, err)
	var mapping info.MarshallableProvider
	clitest.Check(t, json.Unmarshal(resp.GetData(), &mapping))
	return mapping.Unmarshal()
}

func TestThePeerReadsOurNamesFromTheMapping(t *testing.T) {
	provider := start(t, example)
	decoded := mappingOf(t, provider, "openstack")
	wantSame(t, spelledByPeer(decoded), spelledBySchema(t, provider))

	for name, resource := range onThePeer().P.ResourcesMap().Range {
		for attribute, want := range resource.Schema().Range {
			got, ok := decoded.P.ResourcesMap().Get(name).Schema().GetOk(attribute)
			if ok && (got.Type() != want.Type() || got.Required() != want.Required() || got.MaxItems() != want.MaxItems()) {
				t.Errorf("%s.%s has the type %s, Required %t and MaxItems %d", name, attribute, got.Type(), got.Required(), got.MaxItems())
			}
		}
	}
}

// The example's names are all the defaults, which pulumi-terraform-bridge would find with no mapping. These are not.
func TestThePeerReadsOverridesFromTheMapping(t *testing.T) {
	provider := start(t, "../../../internal/pulumi/pkgschema/testdata/pulumi-resource-pet")
	decoded := mappingOf(t, provider, "pet")
	wantSame(t, spelledByPeer(decoded), spelledBySchema(t, provider))
	if asset := decoded.Resources["pet_dog"].Fields["photo"].Asset; asset == nil || asset.Kind != info.FileAsset {
		t.Errorf("the photo is %+v", asset)
	}
}
