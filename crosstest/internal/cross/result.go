package cross

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/planbridge/planbridge/crosstest/internal/script"
	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

// Result is what came of one case.
type Result struct {
	// Differences are those of the first step that has any.
	Differences []Difference
	// Rejected is Terraform's error for a step that both sides failed alike, though it expects no
	// failure. The case ends there.
	Rejected string
	// Previews is the number of steps whose previews were compared.
	Previews int
	// Intended lists the kinds of difference that were let pass.
	Intended []Intended
	// CutShort, unless zero, is the step in which one of them, CutBy, left the sides with different objects.
	CutShort          int
	CutBy             Intended
	Terraform, Pulumi *trace.Case

	member *script.Member
}

// Difference is one thing that the two sides did not do alike.
type Difference struct {
	// Step counts from 1. Address is empty when the difference is not one resource's.
	Step    int
	Address string
	// Where names the run, the call and the field, and Path the part of its value.
	Where, Path       string
	Terraform, Pulumi string
}

func (d Difference) String() string {
	heading := strings.TrimSuffix(fmt.Sprintf("step %d, %s", d.Step, d.Address), ", ") + ": " + d.Where
	if d.Path != "" {
		heading += ", at " + d.Path
	}
	indent := strings.NewReplacer("\n", "\n               ")
	return fmt.Sprintf("%s\n    Terraform: %s\n    Pulumi:    %s", heading, indent.Replace(d.Terraform), indent.Replace(d.Pulumi))
}

// Report says what went wrong, or is empty. A value that travels through many calls is shown at the first.
func (r Result) Report() string {
	if r.Rejected != "" {
		return "both sides failed; if they should, set the step's Fails. Terraform says:\n" + r.Rejected
	}
	var lines []string
	seen := map[Difference]bool{}
	for _, d := range r.Differences {
		if value := (Difference{Address: d.Address, Path: d.Path, Terraform: d.Terraform, Pulumi: d.Pulumi}); !seen[value] {
			seen[value], lines = true, append(lines, d.String())
		}
	}
	if repeats := len(r.Differences) - len(lines); repeats > 0 {
		lines = append(lines, fmt.Sprintf("(and the same values in %d more places)", repeats))
	}
	return strings.Join(lines, "\n")
}

// Shortfall says what was left uncompared though nothing differed, or is empty.
func (r Result) Shortfall() string {
	if r.CutShort == 0 {
		return ""
	}
	return fmt.Sprintf("nothing is compared after the preview of step %d; see %q in docs/differences.md", r.CutShort, r.CutBy)
}

// WriteFolder writes every difference, and both programs of each step that ran, with the commands for them.
func (r Result) WriteFolder(dir string) error {
	var all, commands strings.Builder
	for _, d := range r.Differences {
		fmt.Fprintln(&all, d)
	}
	files := map[string]string{"differences.txt": all.String()}
	for i, step := range r.member.Steps {
		terraform, pulumi := r.Terraform.Steps[i].Program, r.Pulumi.Steps[i].Program
		if terraform == nil || pulumi == nil {
			continue
		}
		name := fmt.Sprintf("step%d", i+1)
		files[name+"/main.tf"], files[name+"/Pulumi.yaml"] = terraform(), pulumi()
		tfFlag, verb := "-refresh=false", "up"
		if step.Refresh {
			tfFlag, verb = "-refresh-only", "refresh"
		}
		fmt.Fprintf(&commands, "terraform -chdir=%s apply -state=../terraform.tfstate %s\npulumi -C %[1]s %[3]s --diff --stack test\n", name, tfFlag, verb)
	}
	files["README.txt"] = byHand + commands.String()
	files["dev.tfrc"] = fmt.Sprintf("provider_installation {\n  dev_overrides {\n    \"hashicorp/%s\" = \"../bin\"\n  }\n}\n",
		strings.Split(r.member.Addresses[0], "_")[0])
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

const byHand = `To run this case by hand, put terraform-provider-NAME and pulumi-resource-NAME in a folder "bin" here.
The Pulumi programs hold references and unknown values as what they turned out to be.

export PATH="$PWD/bin:$PATH" TF_CLI_CONFIG_FILE="$PWD/dev.tfrc" PULUMI_BACKEND_URL="file://$PWD" PULUMI_CONFIG_PASSPHRASE=
pulumi -C step1 stack init test
`
