package manual_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/manual"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// A place is where the README says to run a block of commands.
type place struct {
	name string
	// sign is a text that only its blocks have.
	sign string
	test func(t *testing.T, script string)
}

var places = []place{
	{"a Pulumi project", "pulumi ", inAProject},
	{"a provider's repository", "crosstest run", inAProvidersRepository},
	{"a clone", "./test.sh", inAClone},
}

// The README's Go program has its test in examples/files.
func TestEveryCommandOfTheReadmeWorks(t *testing.T) {
	blocks, err := manual.Blocks(read(t, checkout, "README.md"))
	clitest.Check(t, err)
	scripts := make([]string, len(places))
	for _, block := range blocks {
		if i := slices.IndexFunc(places, func(p place) bool { return strings.Contains(block.Text, p.sign) }); i >= 0 {
			scripts[i] += manual.Script(block)
		} else if block.Language == "sh" {
			t.Errorf("no test runs this block, which needs a place:\n%s", block.Text)
		}
	}
	for i, p := range places {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			p.test(t, scripts[i])
		})
	}
}

func inAProject(t *testing.T, script string) {
	stack, home := clitest.New(t), t.TempDir()
	stack.Env = []string{"HOME=" + home, "XDG_CACHE_HOME=" + home, "TF_CLI_CONFIG_FILE=" + mirrorOfRandom(t),
		"PLANBRIDGE_TERRAFORM=" + clitest.Tool(t, toolchain.Terraform)}
	stack.WriteProgram("resources:\n  password: {type: random:Password, properties: {length: 20}}\n")
	manual.Run(t, stack, script)
	stack.WantChanges(stack.Run("preview"), map[string]string{"password": "create"})
}

// mirrorOfRandom returns settings under which Terraform finds that provider with no registry.
func mirrorOfRandom(t *testing.T) string {
	mirror, version := t.TempDir(), toolchain.RandomProvider.Version()
	dir := filepath.Join(mirror, "registry.terraform.io", "hashicorp", "random", version, runtime.GOOS+"_"+runtime.GOARCH)
	executable, err := os.ReadFile(clitest.Tool(t, toolchain.RandomProvider))
	clitest.Check(t, err)
	clitest.Check(t, os.MkdirAll(dir, 0o755))
	clitest.Check(t, os.WriteFile(filepath.Join(dir, "terraform-provider-random_v"+version), executable, 0o755))
	settings := filepath.Join(t.TempDir(), "terraformrc")
	clitest.Check(t, os.WriteFile(settings, fmt.Appendf(nil, "provider_installation {\n filesystem_mirror {\n path = %q\n }\n}\n", mirror), 0o644))
	return settings
}

// The rest of that example's suite runs in crosstest/internal/suite/acceptance.
func inAProvidersRepository(t *testing.T, script string) {
	stack := clitest.New(t)
	stack.Env = []string{"TF_ACC_TERRAFORM_PATH=" + clitest.Tool(t, toolchain.Terraform)}
	output := manual.Run(t, stack, "cd \"$CHECKOUT/examples/acceptance/sdkhelper\"\n"+script)
	if !regexp.MustCompile(`\n[1-9]\d* compared, 0 differ, 0 not compared`).MatchString(output) {
		t.Errorf("want every step compared:\n%s", output)
	}
}

// ./test.sh is what runs this test, so it is not run again.
func inAClone(t *testing.T, script string) {
	testSh := regexp.MustCompile(`(?m)^\./test\.sh *(#.*|\|\| .*)?$`)
	if !testSh.MatchString(read(t, checkout, ".ci/run")) {
		t.Error("CI does not run ./test.sh")
	}
	output := manual.Run(t, clitest.New(t), "cd \"$CHECKOUT\"\n"+testSh.ReplaceAllString(script, "test -x test.sh"))
	manual.WantShown(t, output, "[secret]", "Goodbye, world.", "Edited by hand.", "4 deleted") // files
	manual.WantShown(t, output, "app|connection limit 10", "10 => 99", "7 deleted")            // PostgreSQL
}
