package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/atomicfile"
	"github.com/planbridge/planbridge/internal/pulumi/stackexport"
)

// A program waits for the end of the import. Beside a stack that lacks its resources, it would create them again.
type program struct {
	File      string
	Code      []byte
	Resources []resourceKey
	CLI       pulumiCLI
}

type resourceKey struct{ Token, Name, ID string }

// finishCommand is the converter's own, and reads a program from standard input.
const finishCommand = "finish-program"

// handOn starts a process for finishProgram. The engine kills a plugin that takes five seconds to end, but waits
// for any process that holds its output.
func (p *program) handOn() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	text, _ := json.Marshal(p) // it has only texts
	cmd := exec.Command(self, finishCommand)
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = bytes.NewReader(text), os.Stdout, os.Stderr, ownGroup()
	return cmd.Run()
}

// finishProgram asks the stack how the import went, as the engine does not say.
func finishProgram(ctx context.Context) error {
	var p program
	if err := json.NewDecoder(os.Stdin).Decode(&p); err != nil {
		return err
	}
	whole, others, err := p.isImported(ctx)
	if err == nil && whole {
		err = atomicfile.Write(p.File, p.Code, 0o644)
	}
	switch {
	case err != nil:
		fmt.Fprintf(os.Stderr, "Did not write %s; mend this, and repeat your command: %v\n", p.File, err)
	case whole && others:
		fmt.Fprintf(os.Stderr, "Wrote %s. Add it to the program that has the stack's other resources, as an update deletes "+
			"what the program lacks.\n", p.File)
	case whole:
		fmt.Fprintf(os.Stderr, "Wrote the program %s. Its first update records the dependencies.\n", p.File)
	default:
		fmt.Fprintf(os.Stderr, "Did not write %s, as the stack does not have all its resources.\n", p.File)
	}
	return nil
}

// isImported reports whether the stack has all the program's objects, and whether it has others.
func (p *program) isImported(ctx context.Context) (whole, others bool, _ error) {
	text, err := p.CLI.run(ctx, "", p.CLI.onStack("stack", "export")...)
	if err != nil {
		return false, false, err
	}
	stack, err := stackexport.Read(bytes.NewReader(text))
	if err != nil {
		return false, false, err
	}
	has := map[resourceKey]bool{}
	for _, r := range stack.Resources {
		if r.Custom && !strings.HasPrefix(r.Type, providerTypes) {
			has[resourceKey{r.Type, r.Name(), r.ID}] = true
		}
	}
	return !slices.ContainsFunc(p.Resources, func(r resourceKey) bool { return !has[r] }), len(has) > len(p.Resources), nil
}
