package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// project is a folder in which Terraform finds the random provider in a mirror, and tls by dev_overrides.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T, files map[string]string) project {
	p := project{t, t.TempDir()}
	mirror := filepath.Join(p.dir, "mirror", "example.com", "test", "random", "3.9.0", runtime.GOOS+"_"+runtime.GOARCH)
	clitest.Check(t, os.MkdirAll(mirror, 0o700))
	clitest.Check(t, os.Symlink(clitest.Tool(t, toolchain.RandomProvider), filepath.Join(mirror, "terraform-provider-random_v3.9.0")))
	clitest.Check(t, os.Symlink(clitest.Tool(t, toolchain.TLSProvider), filepath.Join(p.dir, "mirror", "terraform-provider-tls")))
	files["settings.tfrc"] = fmt.Sprintf("provider_installation {\r\n dev_overrides {\r\n  \"example.com/test/tls\" = %q\r\n }\r\n filesystem_mirror {\r\n  path = %[1]q\r\n }\r\n}\r\n",
		filepath.Join(p.dir, "mirror"))
	for name, text := range files {
		clitest.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o700))
		clitest.Check(t, os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600))
	}
	return p
}

// run runs a shell script in the project, under crosstest.
func (p project) run(script string, flags ...string) *outcome {
	return command(nil, slices.Concat([]string{"run"}, flags, []string{
		"--", "env", "TF_CLI_CONFIG_FILE=" + filepath.Join(p.dir, "settings.tfrc"), "TF_CLI_ARGS=-no-color",
		"sh", "-ec", `cd "$0"; ` + script, p.dir,
	})...)
}

const needsRandom = "terraform {\n required_providers {\n  random = { source = \"example.com/test/random\" }\n }\n}\n"

func TestPlainTerraformIsACrossTest(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{
		"main.tf": needsRandom + `
			variable "size" { default = 8 }
			resource "random_pet" "twin" {
			  count     = 3
			  separator = "-"
			}
			resource "random_password" "kept" {
			  length = var.size
			  lifecycle { ignore_changes = [length] }
			}
			locals { pets = random_pet.twin[*].id }
			module "keys" { source = "./keys" }
			module "team" {
			  source   = "./team"
			  for_each = toset(["a.b", "c\"d"])
			  size     = var.size
			  names    = local.pets
			}`,
		"team/main.tf": needsRandom + `
			variable "size" {}
			variable "names" {}
			resource "random_id" "badge" {
			  byte_length = var.size
			  prefix      = sensitive("team-")
			  lifecycle { create_before_destroy = true }
			}
			resource "random_shuffle" "order" { input = var.names }`,
		"keys/main.tf.json": `{
			"terraform": {"required_providers": {"tls": {"source": "example.com/test/tls"}}},
			"resource": {"tls_private_key": {"it": {"algorithm": "ED25519"}}},
			"data": {"tls_public_key": {"it": {"private_key_pem": "${tls_private_key.it.private_key_pem}"}}}}`,
		"moves.txt": "moved {\n from = random_password.kept\n to = random_password.moved\n}\n",
	})
	first := p.run(`terraform init
		echo yes | terraform apply
		terraform plan -detailed-exitcode -var size=9 || test $? = 2
		terraform apply -auto-approve -var size=9 -replace 'random_pet.twin[1]'`)
	first.wantAllAlike(t, 3)
	clitest.WantText(t, first.String(), "Apply complete! Resources: 9 added", "Apply complete! Resources: 5 added, 0 changed, 5 destroyed")

	// A second run finds a state that it has not seen made.
	p.run(`sed -i.old s/kept/moved/ main.tf; mv moves.txt moves.tf
		terraform apply -auto-approve -var size=9
		terraform plan -destroy
		cd ..; terraform -chdir="$0" destroy -auto-approve`).wantAllAlike(t, 3)
}

func TestOpenTofuIsStoodInFor(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"main.tf": needsRandom + `resource "random_pet" "it" {}`})
	run := p.run("terraform init; terraform apply -auto-approve; terraform apply -destroy -auto-approve", "--terraform", clitest.Tool(t, toolchain.Tofu))
	run.wantAllAlike(t, 2)
	clitest.WantText(t, run.String(), "OpenTofu will perform")
}

func TestAStepThatIsNotComparedHasAReasonAndAFailedCommandFails(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"main.tf": needsRandom + `resource "random_pet" "it" {}`})
	run := p.run(`terraform init; terraform test; echo no | terraform apply || true; echo 'colour = "red"' > more.tf; terraform plan`)
	clitest.WantText(t, run.String(), "not compared (1): Terraform stops before any plan or read: Unsupported argument\n",
		"not compared (1): `terraform test` is not recorded\n", "not compared (1): Terraform ends without saving or applying its plan",
		"\n0 compared, 0 differ, 3 not compared; the command failed with exit code 1\n")
	if run.code != 1 {
		t.Errorf("the exit code is %d", run.code)
	}
}

func TestAnApplyOutlivesItsCommandAndGetsOneInterrupt(t *testing.T) {
	t.Parallel()
	p := newProject(t, map[string]string{"main.tf": needsRandom + `
		resource "terraform_data" "slow" {
		  provisioner "local-exec" { command = "touch begun; while [ ! -e go ]; do sleep 0.1; done" }
		}
		resource "random_pet" "it" { depends_on = [terraform_data.slow] }`})
	const begin = "rm -f begun; terraform apply -auto-approve & while [ ! -e begun ]; do sleep 0.1; done; "
	// A job in the background ignores interrupts, and to Terraform this signal is one.
	stopped := p.run("terraform init; " + begin + "kill $!; sleep 0.1; kill $! || true; wait")
	if clitest.WantText(t, stopped.String(), "Interrupt received"); strings.Contains(stopped.String(), "Two interrupts") {
		t.Errorf("one signal by two ways has stopped Terraform at once:\n%s", stopped)
	}
	left := p.run("exec > log 2>&1; " + begin + "(sleep 1; touch go) &")
	left.wantAllAlike(t, 1)
}

func TestMistakesAreNamed(t *testing.T) {
	folder := func(name, text string) string {
		dir := t.TempDir()
		clitest.Check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
		return dir
	}
	const step = `{"version": 1, "verb": "plan", "mode": "normal", `
	for want, args := range map[string][]string{
		"say run or replay":                {},
		`there is no command "walk"`:       {"walk"},
		"run needs a command":              {"run", "--"},
		"unknown flag: --keep":             {"run", "--keep", "x", "true"},
		"executable file not found":        {"run", "--", "no-such-program"},
		"needs a folder of its own":        {"run", "--record", folder("notes", ""), "--", "true"},
		"needs the folder of one":          {"replay"},
		"holds no recording":               {"replay", t.TempDir()},
		"step-1.json is damaged: unexp":    {"replay", folder("step-1.json", step)},
		"parts of the step are missing":    {"replay", folder("step-1.json", step+`"calls": [null]}`)},
		"the recording is not whole":       {"replay", folder("step-1.json", step+`"providers": [{"schema": "lost"}]}`)},
		"has format 2, and this crosstest": {"replay", folder("step-1.json", `{"version": 2, "calls": 1}`)},
	} {
		run := command(nil, args...)
		if clitest.WantText(t, run.String(), want); run.code == 0 {
			t.Errorf("%v succeeds", args)
		}
	}
}
