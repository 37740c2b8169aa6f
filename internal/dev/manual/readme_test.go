package manual_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/manual"
	"github.com/planbridge/planbridge/internal/dev/roundtrip"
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
	stack := clitest.New(t)
	folder, err := roundtrip.NewFolder(t.TempDir(), toolchain.Terraform, toolchain.RandomProvider)
	clitest.Check(t, err)
	folder.Dir = filepath.Join(stack.Dir, "..", "infra")
	stack.Env = append(folder.Env(), "HOME="+t.TempDir())
	stack.WriteProgram("")
	clitest.Check(t, folder.Write("main.tf", `resource "random_password" "admin" { length = 20 }`))
	for _, command := range [][]string{{"init"}, {"apply", "-auto-approve"}} {
		_, err := folder.Run(stack.Stack, command...)
		clitest.Check(t, err)
	}
	manual.WantShown(t, manual.Run(t, stack, script), "2 unchanged", "Wrote terraform.tfstate")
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
