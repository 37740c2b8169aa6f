package main

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"lukechampine.com/blake3"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
)

const platform = runtime.GOOS + "_" + runtime.GOARCH

func write(t *testing.T, path, content string) string {
	t.Helper()
	clitest.Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
	clitest.Check(t, os.WriteFile(path, []byte(content), 0o755))
	return path
}

// standIn is an executable that runs the real one, and is cheap to copy and to change.
func standIn(t *testing.T, tool *toolchain.Tool) string {
	t.Helper()
	return fmt.Sprintf("#!/bin/sh\nexec '%s'\n", clitest.Tool(t, tool))
}

// A mirror is the only place where Terraform and OpenTofu may look for providers.
type mirror struct{ dir, settings string }

func newMirror(t *testing.T) mirror {
	t.Helper()
	dir := t.TempDir()
	settings := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", dir)
	return mirror{dir, write(t, filepath.Join(t.TempDir(), "terraformrc"), settings)}
}

// publish adds a release, and returns the hash that a registry would sign for it.
func (m mirror) publish(t *testing.T, address, version, executable string) string {
	t.Helper()
	file := "terraform-provider-" + filepath.Base(address)
	var archive strings.Builder
	writer := zip.NewWriter(&archive)
	header := &zip.FileHeader{Name: file + "_v" + version}
	header.SetMode(0o755)
	entry, err := writer.CreateHeader(header)
	clitest.Check(t, err)
	_, err = entry.Write([]byte(executable))
	clitest.Check(t, err)
	clitest.Check(t, writer.Close())
	write(t, filepath.Join(m.dir, address, file+"_"+version+"_"+platform+".zip"), archive.String())
	return fmt.Sprintf("zh:%x", sha256.Sum256([]byte(archive.String())))
}

// machine returns the settings of a machine that has nothing cached.
func (m mirror) machine(t *testing.T, cli string) []string {
	t.Helper()
	home := t.TempDir()
	return []string{"HOME=" + home, "XDG_CACHE_HOME=" + home, "TF_CLI_CONFIG_FILE=" + m.settings, "PLANBRIDGE_TERRAFORM=" + cli}
}

// moveTo puts the test's own process on a new machine, in an empty project.
func (m mirror) moveTo(t *testing.T, cli string) {
	t.Helper()
	for _, setting := range m.machine(t, cli) {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
	}
	t.Chdir(filepath.Dir(write(t, filepath.Join(t.TempDir(), "Pulumi.yaml"), "")))
}

type packageSchema struct {
	Name, Version        string
	Parameterization     pkgschema.Parameterization
	Resources, Functions map[string]struct{ InputProperties map[string]json.RawMessage }
}

func (s packageSchema) saved(t *testing.T) parameters {
	t.Helper()
	saved, err := fromSaved(s.Parameterization.Parameter)
	clitest.Check(t, err)
	return saved
}

// describe returns the schema that the plugin gives under a command of Pulumi's.
func describe(t *testing.T, req *pulumirpc.ParameterizeRequest, command ...string) (schema packageSchema, err error) {
	t.Helper()
	p := newPlugin()
	p.commandLine = func() []string { return command }
	defer p.Close()
	if _, err := p.Parameterize(t.Context(), req); err != nil {
		return schema, err
	}
	resp, err := p.GetSchema(t.Context(), &pulumirpc.GetSchemaRequest{})
	if err != nil {
		return schema, err
	}
	return schema, json.Unmarshal([]byte(resp.GetSchema()), &schema)
}

func withArguments(args ...string) *pulumirpc.ParameterizeRequest {
	return &pulumirpc.ParameterizeRequest{
		Parameters: &pulumirpc.ParameterizeRequest_Args{Args: &pulumirpc.ParameterizeRequest_ParametersArgs{Args: args}},
	}
}

func withValue(saved []byte) *pulumirpc.ParameterizeRequest {
	return &pulumirpc.ParameterizeRequest{
		Parameters: &pulumirpc.ParameterizeRequest_Value{Value: &pulumirpc.ParameterizeRequest_ParametersValue{Value: saved}},
	}
}

func tryToAdd(t *testing.T, args ...string) (packageSchema, error) {
	t.Helper()
	return describe(t, withArguments(args...))
}

func add(t *testing.T, args ...string) packageSchema {
	t.Helper()
	schema, err := tryToAdd(t, args...)
	clitest.Check(t, err)
	return schema
}

func openBytes(t *testing.T, saved []byte) error {
	t.Helper()
	_, err := describe(t, withValue(saved))
	return err
}

func open(t *testing.T, saved parameters) error {
	t.Helper()
	encoded, err := json.Marshal(saved)
	clitest.Check(t, err)
	return openBytes(t, encoded)
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("the error is %v; want one with %q", err, text)
		}
	}
}

func TestAPathTellsTheAddressAndTheVersion(t *testing.T) {
	random := standIn(t, toolchain.RandomProvider)
	newMirror(t).moveTo(t, "none")
	for args, want := range map[string]string{
		"terraform-provider-random":                                              "random hashicorp/random 0.0.0",
		"bin/terraform-provider-random_v3.9.0_x5":                                "random hashicorp/random 3.9.0",
		"Terraform-Provider-Google-Beta_v1.0.0-rc1.exe":                          "google-beta hashicorp/google-beta 1.0.0-rc1",
		"m/example.com/acme/dice/1.2.3/" + platform + "/terraform-provider-dice": "dice example.com/acme/dice 1.2.3",
		"a.out v2.1 --address acme/dice --name luck":                             "luck acme/dice 2.1.0",
	} {
		words := strings.Fields(args)
		write(t, words[0], random)
		schema := add(t, words...)
		saved := schema.saved(t)
		if got := fmt.Sprint(schema.Name, " ", saved.Address, " ", schema.Version); got != want || saved.Path != words[0] {
			t.Errorf("%s gives %s at %s, want %s", args, got, saved.Path, want)
		}
		if _, ok := schema.Resources[schema.Name+":index/pet:Pet"]; !ok {
			t.Errorf("%s has the resources %s", args, slices.Sorted(maps.Keys(schema.Resources)))
		}
	}
}

func TestPatternsChooseAmongAllKindsOfType(t *testing.T) {
	schema := add(t, clitest.Tool(t, toolchain.TLSProvider), "--include=tls_*_key,tls_certificate", "--exclude", "tls_public_*")
	got := slices.Concat(slices.Sorted(maps.Keys(schema.Resources)), slices.Sorted(maps.Keys(schema.Functions)))
	want := []string{
		"tls:index/privateKey:PrivateKey", "pulumi:providers:tls/terraformConfig",
		"tls:index/getCertificate:getCertificate", "tls:index/openPrivateKey:openPrivateKey",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the package has %q, want %q", got, want)
	}
}

func TestMistakenArgumentsAreExplained(t *testing.T) {
	random, terraform := standIn(t, toolchain.RandomProvider), clitest.Tool(t, toolchain.Terraform)
	newMirror(t).moveTo(t, terraform)
	write(t, "random", random)
	write(t, "a.out", random)
	write(t, "quitter", "#!/bin/sh\necho not today >&2\nexit 3\n")
	clitest.Check(t, os.WriteFile("notes", nil, 0o644))
	for args, want := range map[string]string{
		"":                             "Usage:",
		"random 1.0.0 more":            "at most one version",
		"random --title x":             "unknown flag: --title",
		"random newest":                `"newest" is not a version`,
		"random --name My_Package":     `cannot be named "My_Package"`,
		"random --name pulumi":         `cannot be named "pulumi"`,
		"random --include random_pets": `random_pet"?`,
		"random --exclude [":           `the pattern "[" matches none`,
		"a.out":                        "--address",
		"./missing":                    "no such file",
		"bin/terraform-provider-gone":  "no such file",
		"notes":                        "permission denied",
		"quitter":                      "not today",
		"acme/dice --address a/b":      "--address goes with a path",
		"acme/dice/too/long":           "Invalid provider source",
		`acme/dice ${file("x")}`:       "Invalid version constraint",
		"acme/dice 1.0.0":              "fetching acme/dice 1.0.0 failed: terraform init",
	} {
		_, err := tryToAdd(t, strings.Fields(args)...)
		wantError(t, err, want)
	}

	t.Setenv("PLANBRIDGE_TERRAFORM", "")
	t.Setenv("PATH", t.TempDir())
	_, err := tryToAdd(t, "acme/dice")
	wantError(t, err, "neither terraform nor tofu")

	bare := newPlugin()
	defer bare.Close()
	_, err = bare.GetSchema(t.Context(), &pulumirpc.GetSchemaRequest{})
	wantError(t, err, "no Terraform provider was named", "Usage:")
}

func TestSavedParametersOfTheFirstReleaseOpen(t *testing.T) {
	random := standIn(t, toolchain.RandomProvider)
	newMirror(t).moveTo(t, "none")
	write(t, "bin/dice", random)
	saved := fmt.Sprintf(`{"name":"dice","address":"hashicorp/random","version":"3.9.0","checksum":"blake3:%x","platform":"linux_amd64",`+
		`"hashes":["h1:x"],"path":"bin/dice","include":["random_p*"],"exclude":["random_pet"]}`, blake3.Sum256([]byte(random)))
	clitest.Check(t, os.Mkdir("program", 0o755))
	t.Chdir("program")
	clitest.Check(t, openBytes(t, []byte(saved)))

	for _, damaged := range []string{"", "{}", saved[:20], strings.Replace(saved, "exclude", "rename", 1)} {
		wantError(t, openBytes(t, []byte(damaged)), "saved parameters are damaged")
	}
}

func TestEitherCLIFetchesFromTheUsersMirror(t *testing.T) {
	random := standIn(t, toolchain.RandomProvider)
	for host, tool := range map[string]*toolchain.Tool{"registry.terraform.io": toolchain.Terraform, "registry.opentofu.org": toolchain.Tofu} {
		cli := clitest.Tool(t, tool)
		t.Run(tool.Name(), func(t *testing.T) {
			m := newMirror(t)
			m.publish(t, host+"/acme/dice", "1.2.0", random)
			m.publish(t, host+"/acme/dice", "2.0.0", random+"# two\n")
			m.moveTo(t, cli)
			saved := add(t, "acme/dice", "~> 1.0").saved(t)
			if saved.Address != host+"/acme/dice" || saved.Version != "1.2.0" || saved.Path != "" || len(saved.Hashes) == 0 ||
				saved.Checksum != fmt.Sprintf("blake3:%x", blake3.Sum256([]byte(random))) {
				t.Errorf("saved %+v", saved)
			}

			m.moveTo(t, cli)
			clitest.Check(t, open(t, saved))
			t.Setenv("PLANBRIDGE_TERRAFORM", "none")
			clitest.Check(t, open(t, saved)) // it is fetched once
		})
	}
}

func TestAFetchedProviderKeepsAHostWithNoDot(t *testing.T) {
	random, terraform := standIn(t, toolchain.RandomProvider), clitest.Tool(t, toolchain.Terraform)
	m := newMirror(t)
	m.publish(t, "localhost/acme/dice", "1.2.0", random)
	m.moveTo(t, terraform)
	if saved := add(t, "localhost/acme/dice").saved(t); saved.Address != "localhost/acme/dice" || saved.Version != "1.2.0" {
		t.Errorf("saved %+v", saved)
	}
}

func TestTheFetchedExecutableIsTheOneThatTerraformWouldRun(t *testing.T) {
	random, terraform := standIn(t, toolchain.RandomProvider), clitest.Tool(t, toolchain.Terraform)
	m := newMirror(t)
	m.publish(t, "localhost/acme/dice", "1.2.0", random)
	// This CLI was built for another platform, and the package has notes whose name comes first.
	m.moveTo(t, write(t, filepath.Join(t.TempDir(), "terraform"), fmt.Sprintf(`#!/bin/sh
'%s' "$@" && cd "$TF_DATA_DIR"/providers/*/*/*/* && mv * other_arch && touch other_arch/terraform-provider-dice-notes.txt
`, terraform)))
	saved := add(t, "localhost/acme/dice").saved(t)
	if saved.Platform != "other_arch" {
		t.Errorf("saved %+v", saved)
	}
	clitest.Check(t, open(t, saved))
}

func TestAChangedExecutableIsRefusedWhereverItComesFrom(t *testing.T) {
	random, terraform := standIn(t, toolchain.RandomProvider), clitest.Tool(t, toolchain.Terraform)
	const address = "registry.terraform.io/hashicorp/random"
	m := newMirror(t)
	signed := m.publish(t, address, "3.9.0", random)
	m.moveTo(t, terraform)
	byAddress := add(t, "hashicorp/random", "v3.9.0").saved(t)
	byPath := add(t, write(t, "terraform-provider-random_v3.9.0", random)).saved(t)
	unversioned := add(t, write(t, "terraform-provider-random", random)).saved(t)
	foreign := byAddress
	foreign.Platform, foreign.Checksum, foreign.Hashes = "plan9_arm", "another", []string{signed}

	m.moveTo(t, terraform)
	write(t, byPath.Path, random+"# changed\n")
	wantError(t, open(t, byPath), "is not the executable that was added")
	clitest.Check(t, os.Remove(byPath.Path))
	wantError(t, open(t, unversioned), "terraform-provider-random is missing", "no version")
	unsigned := foreign
	unsigned.Hashes = nil
	wantError(t, open(t, unsigned), "has a checksum for plan9_arm only")

	m.publish(t, address, "3.9.0", random+"# changed\n")
	wantError(t, open(t, byPath), "is missing", "is not the executable that was added")
	wantError(t, open(t, byAddress), "checksums")
	wantError(t, open(t, foreign), "checksums")
}

func TestADamagedCacheIsFilledAgain(t *testing.T) {
	random, terraform := standIn(t, toolchain.RandomProvider), clitest.Tool(t, toolchain.Terraform)
	m := newMirror(t)
	signed := m.publish(t, "registry.terraform.io/hashicorp/random", "3.9.0", random)
	m.moveTo(t, terraform)
	native := add(t, "hashicorp/random", "3.9.0").saved(t)
	foreign := native
	foreign.Platform, foreign.Checksum, foreign.Hashes = "plan9_arm", "another", []string{signed}
	cache, err := os.UserCacheDir()
	clitest.Check(t, err)
	writeOver := func(pattern, content string) error {
		files, err := filepath.Glob(filepath.Join(cache, "planbridge", pattern))
		for _, file := range files {
			err = errors.Join(err, os.RemoveAll(file), os.WriteFile(file, []byte(content), 0o600))
		}
		if len(files) == 0 {
			return errors.New("nothing matches " + pattern)
		}
		return err
	}

	for name, c := range map[string]struct {
		saved  parameters
		damage func(executable string) error
	}{
		"cut short":            {native, func(executable string) error { return os.Truncate(executable, 5) }},
		"not executable":       {native, func(executable string) error { return os.Chmod(executable, 0o600) }},
		"a file for a folder":  {native, func(string) error { return writeOver("providers-1/*[^k]", "") }},
		"checksums of zeros":   {native, func(string) error { return writeOver("checksums-1/*", "\x00\x00\x00\x00") }},
		"its checksum emptied": {foreign, func(string) error { return writeOver("providers-1/*/checksum", "") }},
	} {
		executable, release, err := c.saved.Executable(t.Context())
		clitest.Check(t, err)
		release()
		clitest.Check(t, c.damage(executable))
		var runs sync.WaitGroup
		for range 2 {
			runs.Go(func() {
				if err := open(t, c.saved); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			})
		}
		runs.Wait()
	}
}
