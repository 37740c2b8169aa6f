package record

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
)

// Invocation is a Terraform command as somebody gave it.
type Invocation struct {
	// CLI is the real executable.
	CLI       string
	Args, Env []string
	Dir       string
}

// Works reports whether a command with these arguments has providers do any work.
func Works(args []string) bool {
	line := parse(args)
	_, help := line.flag("help")
	return !help && slices.Contains([]string{"plan", "apply", "destroy", "refresh", "import"}, line.verb)
}

// Unsupported returns the verb of a command that has providers do work which cannot be compared, or "".
func Unsupported(args []string) string {
	if verb := parse(args).verb; verb == "test" || verb == "query" {
		return verb
	}
	return ""
}

type commandLine struct {
	verb string
	// verbAt is the verb's position in the arguments.
	verbAt   int
	flags    map[string]string
	operands []string
}

// takeValues are the flags whose value may be the next argument.
var takeValues = []string{
	"var", "var-file", "target", "exclude", "replace", "out", "state", "state-out", "backup", "config", "parallelism",
	"lock-timeout", "generate-config-out", "invoke",
}

func parse(args []string) commandLine {
	line := commandLine{flags: map[string]string{}}
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		switch isFlag := strings.HasPrefix(args[i], "-") && len(line.operands) == 0; {
		case !isFlag && line.verb == "":
			line.verb, line.verbAt = args[i], i
		case !isFlag:
			line.operands = append(line.operands, args[i])
		case !joined && slices.Contains(takeValues, name) && i+1 < len(args):
			i++
			line.flags[name] = args[i]
		default:
			line.flags[name] = value
		}
	}
	return line
}

func (l commandLine) flag(name string) (value string, given bool) {
	value, given = l.flags[name]
	return value, given
}

func (l commandLine) isOn(name string) bool {
	value, given := l.flag(name)
	on, _ := strconv.ParseBool(cmp.Or(value, "true"))
	return given && on
}

func (l commandLine) mode() recording.Mode {
	switch {
	case l.verb == "import":
		return recording.ImportOnly
	case l.verb == "destroy" || l.isOn("destroy"):
		return recording.Destroy
	case l.verb == "refresh" || l.isOn("refresh-only"):
		return recording.RefreshOnly
	}
	return recording.Normal
}

// line parses the arguments, with those that the environment adds to them.
func (in Invocation) line() commandLine {
	given := parse(in.Args)
	added, _ := shellwords.Parse(in.getenv("TF_CLI_ARGS") + " " + in.getenv("TF_CLI_ARGS_"+given.verb)) // Terraform refuses the same
	return parse(slices.Insert(slices.Clone(in.Args), given.verbAt+1, added...))
}

func (in Invocation) getenv(name string) string {
	for _, variable := range slices.Backward(in.Env) {
		if value, ok := strings.CutPrefix(variable, name+"="); ok {
			return value
		}
	}
	return ""
}

// path resolves a name as the command does.
func (in Invocation) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(in.Dir, name)
}

func (in Invocation) dataDir() string { return in.path(cmp.Or(in.getenv("TF_DATA_DIR"), ".terraform")) }

// ask runs another command of the CLI, one that changes nothing, and returns what it prints.
func (in Invocation) ask(args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(in.CLI, args...)
	cmd.Dir, cmd.Stderr = in.Dir, &stderr
	cmd.Env = append(slices.Clip(in.Env), "TF_CLI_ARGS=", "TF_LOG=", "TF_LOG_CORE=", "TF_LOG_PROVIDER=", "CHECKPOINT_DISABLE=1", "GOGC=400")
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("`%s %s` failed: %s", filepath.Base(in.CLI), args[0], cmp.Or(strings.Join(ErrorsIn(stderr.String()), "; "), err.Error()))
	}
	return output, nil
}
