package main

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// otherPlugin is the version that a build with no release has.
const otherPlugin = "terraform-provider@0.0.0-dev"

// stackForBoth has the real terraform-provider plugin too, and providers that both can fetch.
func stackForBoth(t *testing.T) *clitest.Stack {
	t.Helper()
	build := exec.Command("go", "tool", "-n", "dynamic")
	build.Dir, build.Stderr = "../../tools/upstreambridge", os.Stderr
	executable, err := build.Output()
	clitest.Check(t, err)

	m := newMirror(t)
	for release, script := range map[string]string{"pet/" + feline: petScript(t, feline), "random/3.9.0": standIn(t, toolchain.RandomProvider)} {
		for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
			write(t, filepath.Join(m.dir, host, "acme", release, platform, "terraform-provider-"+filepath.Dir(release)), script)
		}
	}
	stack := newStack(t, m)
	stack.Env = append(stack.Env, "PET_OWNER=somebody", "PULUMI_DYNAMIC_TF_PLUGIN_CACHE_DIR="+m.dir)
	name, version, _ := strings.Cut(otherPlugin, "@")
	stack.Install(name, version, strings.TrimSpace(string(executable)))
	return stack
}

// typesIn returns each property of a schema's resources, data sources and object types, with its type.
func typesIn(t *testing.T, output string) map[string]string {
	t.Helper()
	type property struct {
		Type  string
		Ref   string `json:"$ref"`
		Items struct {
			Type string
			Ref  string `json:"$ref"`
		}
	}
	type object struct {
		Properties, InputProperties map[string]property
		Inputs, Outputs             struct{ Properties map[string]property }
	}
	var schema struct {
		Resources, Functions, Types map[string]object
		Language                    struct {
			Go struct{ ImportBasePath string }
		}
	}
	clitest.Check(t, json.NewDecoder(strings.NewReader(output[strings.Index(output, "{\n"):])).Decode(&schema))
	types := map[string]string{"Go": schema.Language.Go.ImportBasePath}
	delete(schema.Functions, "pulumi:providers:pet/terraformConfig")
	for _, members := range []map[string]object{schema.Resources, schema.Functions, schema.Types} {
		for token, o := range members {
			for i, properties := range []map[string]property{o.Properties, o.InputProperties, o.Inputs.Properties, o.Outputs.Properties} {
				for name, p := range properties {
					types[fmt.Sprint(token, " ", i, " ", name)] = fmt.Sprint(p)
				}
			}
		}
	}
	return types
}

const cattery = `
resources:
  clinic: {type: "pulumi:providers:pet", properties: {owner: bob, vet: {password: open-sesame}}}
  password: {type: "random:Password", properties: {length: 12}}
  tom:
    type: pet:Cat
    properties: {breed: %s, chip: "${password.result}", rightPaw: {claw: {length: 2}}, timeouts: {create: 7m}}
  kit: {type: "pet:Cat", properties: {breed: "${tom.catId}"}, options: {provider: "${clinic}"}}
  felix: {type: "pet:Cat", properties: {name: felix}}
  house: {type: "pet:index/doghouseV2:DoghouseV2"}
`

func TestAStackOfTheTerraformProviderPluginIsTakenOverWithNoReplacement(t *testing.T) {
	stack := stackForBoth(t)
	theirs := typesIn(t, stack.Run("package", "get-schema", otherPlugin, "acme/pet", feline).Output)
	ours := typesIn(t, stack.Run("package", "get-schema", pluginName, "acme/pet", feline, "--", "--takeover").Output)
	if diff := cmp.Diff(theirs, ours); diff != "" || ours["pet:index/cat:Cat 0 catId"] == "" {
		t.Errorf("the packages differ, or lack catId:\n%s", diff)
	}

	stack.Run("package", "add", otherPlugin, "acme/pet", feline)
	stack.Run("package", "add", otherPlugin, "acme/random", "3.9.0")
	edit(t, stack, fmt.Sprintf(cattery, "manx"))
	stack.Run("up", "--skip-preview")
	tom := stack.State().Resources["tom"].ID

	wantOutput(t, stack.Fail("package", "add", pluginName, "acme/pet", feline), "--takeover")
	stack.Run("package", "add", pluginName, "acme/pet", feline, "--", "--takeover")
	stack.Run("package", "add", pluginName, "acme/random", "3.9.0", "--", "--takeover")
	stack.WantChanges(stack.Run("up", "--skip-preview"), map[string]string{"clinic": "update"})
	stack.KeepSecret("open-sesame")

	stack.Install("terraform-provider", "0.0.0-dev", "/bin/false") // it is no longer needed
	edit(t, stack, fmt.Sprintf(cattery, "rex"))
	stack.WantChanges(stack.Run("up", "--skip-preview"), map[string]string{"tom": clitest.CreateFirst, "kit": clitest.CreateFirst})
	if now := stack.State().Resources["tom"]; now.ID == tom || !strings.HasPrefix(now.ID, "cat/tom-") || now.Outputs["patience"] != "7m0s" {
		t.Errorf("%s was replaced by %+v", tom, now)
	}
}

func TestTheOtherPluginsNamesAreNotDroppedUnasked(t *testing.T) {
	newMirror(t).moveTo(t, "none")
	executable := petIn(t, t.TempDir(), feline)
	for file, text := range map[string]string{
		"Pulumi.yaml":           "packages: {pet: {source: planbridge, parameters: [acme/pet, --takeover]}}",
		"sdks/pet/package.json": base64.StdEncoding.EncodeToString([]byte(`{"local":{"path":"./terraform-provider-pet"}}`)),
		"sdks/pet/pet.yaml":     base64.StdEncoding.EncodeToString([]byte(`{"remote":{"url":"acme/pet"}}`)),
	} {
		write(t, file, text)
		_, err := tryToAdd(t, executable)
		wantError(t, err, "--takeover", acceptVariable)
		write(t, file, "")
	}

	// A project that shows nothing of that plugin is stopped before the replacement.
	p := newPlugin()
	defer p.Close()
	_, err := p.Parameterize(t.Context(), withArguments(executable))
	clitest.Check(t, err)
	values := func(fields map[string]any) *structpb.Struct {
		converted, err := structpb.NewStruct(fields)
		clitest.Check(t, err)
		return converted
	}
	_, err = p.Configure(t.Context(), &pulumirpc.ConfigureRequest{Args: values(map[string]any{"owner": "ann"})})
	clitest.Check(t, err)
	_, err = p.Diff(t.Context(), &pulumirpc.DiffRequest{
		Urn: "urn:pulumi:s::p::pet:index/cat:Cat::tom", Id: "cat/tom-1", News: values(nil), OldInputs: values(map[string]any{"name": "tom-1"}),
		Olds: values(map[string]any{"name": "tom-1", "catId": "cat/tom-1", "__meta": `{"schema_version":"1"}`}),
	})
	wantError(t, err, "lose its name", "--takeover")
}
