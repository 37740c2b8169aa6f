package sdktest

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

func petProvider(t *testing.T) string {
	return clitest.Build(t, "../../internal/pulumi/pkgschema/testdata/pulumi-resource-pet")
}

func petSchema(t *testing.T) []byte { return run(t, "", petProvider(t), "schema") }

type stackOutput struct {
	Value  any
	Secret bool
}

// stackConfig sets up the default provider. The required setting region is left to the environment.
const stackConfig = `config:
  pet:owner: {fullName: bob}
  pet:retries: 5
`

// deploy runs a typed program on a new stack, and checks the outputs that it prints. Languages differ in what the plain
// form of a function makes of a secret result.
func deploy(t *testing.T, plainPassport stackOutput, env []string, command ...string) {
	t.Helper()
	s := clitest.New(t)
	s.Env = append(env, "PET_REGION=north")
	s.Install("pet", "1.0.0", petProvider(t))
	s.WriteProgram("")
	const settings = "Pulumi.test.yaml"
	writeFiles(t, s.Dir, map[string][]byte{settings: append(read(t, filepath.Join(s.Dir, settings)), stackConfig...)})

	var got map[string]stackOutput
	clitest.Check(t, json.Unmarshal(output(t, s.Command(command[0], command[1:]...)), &got))
	want := map[string]stackOutput{
		"summary":   {Value: "owner=ada pin=8 token=12 retries=3 strict=true region=north smiling"},
		"found":     {Value: "owner=bob pin=0 token=0 retries=5 strict=null region=north"},
		"foundAway": {Value: "owner=eve-in-hiding pin=0 token=0 retries=null strict=null region=north", Secret: true},
		"tags":      {Value: map[string]any{"snake_key": "calm pug"}},
		"collar":    {Value: 12.0}, "toy": {Value: 3.0}, "chip": {Value: "chip-4711", Secret: true},
		"exists": {Value: true}, "missing": {Value: false}, "retries": {Value: 5.0},
		"terraformConfig": {Value: []any{map[string]any{"full_name": "ada", "pin_code": "pin-1234"}}, Secret: true},
		"plain":           {Value: "keen collie"}, "passport": {Value: "passport-0815", Secret: true}, "plainPassport": plainPassport,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	state := s.State().JSON
	for _, secret := range []string{"pin-1234", "token-of-ada", "eve-in-hiding", "chip-4711", "passport-0815"} {
		if strings.Contains(state, secret) {
			t.Errorf("%s is readable in the state", secret)
		}
	}
}

var passportLength = stackOutput{Value: float64(len("passport-0815"))}

func TestATypedGoProgramRuns(t *testing.T) {
	t.Parallel()
	files := goSDK(t, petSchema(t))
	files["program/main.go"] = read(t, "testdata/go/main.go")
	program := filepath.Join(t.TempDir(), "program")
	goBuild(t, files, "-ldflags=-s -w", "-o", program, goSDKs+"/program")
	refused := stackOutput{Value: "unexpected secret result returned to invoke call, consider using the output-versioned variant of the invoke"}
	deploy(t, refused, nil, program)
}

func TestATypedTypeScriptProgramRuns(t *testing.T) {
	t.Parallel()
	deploy(t, passportLength, nil, clitest.Tool(t, toolchain.Node), compileTypeScript(t, petSchema(t), "main.ts"))
}

func TestATypedPythonProgramRuns(t *testing.T) {
	t.Parallel()
	program, err := filepath.Abs("testdata/python/main.py")
	clitest.Check(t, err)
	deploy(t, passportLength, pythonEnv(t, petSchema(t)), clitest.Tool(t, toolchain.Python), program)
}
