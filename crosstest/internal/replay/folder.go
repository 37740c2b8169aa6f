package replay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Failure says how a step differs, as a written case does. It saves the programs in a new folder.
func (v Verdict) Failure() string {
	saved, err := os.MkdirTemp("", "crosstest-failure")
	if err == nil {
		err = v.writeFolder(saved)
	}
	if err != nil {
		return v.Report() + "\nthe programs could not be saved: " + err.Error()
	}
	return fmt.Sprintf("%s\nfor the programs of this `terraform %s`, see %s", v.Report(), v.Step.Verb, saved)
}

func (v Verdict) writeFolder(dir string) error {
	var all strings.Builder
	for _, d := range v.Differences {
		fmt.Fprintln(&all, d)
	}
	write := func(name, text string) error {
		return os.WriteFile(filepath.Join(dir, filepath.Base(name)), []byte(text), 0o600)
	}
	err := write("differences.txt", all.String())
	for name, text := range v.Step.Planning().Files {
		err = errors.Join(err, write(name, text))
	}
	if v.program != nil {
		err = errors.Join(err, write("Pulumi.yaml", v.program.String()))
	}
	return err
}
