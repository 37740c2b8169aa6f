package bridge

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/planbridge/planbridge/bridge/internal/rollout"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

func defineRollout(flags *flag.FlagSet) action {
	asJSON := flags.Bool("json", false, "print the report as JSON")
	return func(s *server, operands []string, out io.Writer) error {
		stack, err := readExport(s.pkg.Name, operands)
		if err != nil {
			return err
		}
		shapes, err := s.wholePackage()
		if err != nil {
			return err
		}
		report := stack.Plan(context.Background(), s.forRollout(shapes), showProgress(os.Stderr))
		write := report.WriteText
		if *asJSON {
			write = report.WriteJSON
		}
		return errors.Join(write(out), report.Err())
	}
}

func readExport(pkg string, operands []string) (*rollout.Stack, error) {
	in, name := os.Stdin, "standard input"
	switch {
	case len(operands) > 0 && operands[0] != "-":
		file, err := os.Open(operands[0])
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in, name = file, operands[0]
	case len(operands) == 0 && isTerminal(in):
		return nil, usageError{errors.New("name a file with the output of `pulumi stack export --show-secrets`, or pipe it in")}
	}
	stack, err := rollout.Read(in, pkg)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return stack, nil
}

func (s *server) forRollout(shapes *shape.Package) rollout.Provider {
	return rollout.Provider{
		Open: func(classic bool) rollout.Server {
			instance := newServer(s.pkg, toggle{allClassic: classic, allNew: !classic})
			instance.log.Mute() // a warning would come twice, and name no resource
			return instance
		},
		Describe: func(token string) rollout.Type {
			resolved, err := shapes.Lookup(token)
			if err != nil || resolved.Kind != shape.Resource {
				return rollout.Type{}
			}
			return rollout.Type{Name: resolved.Name, HasClassicPath: resolved.Schema.HasClassicPath, Held: s.pkg.holdsOnClassic(resolved.Name)}
		},
	}
}

func isTerminal(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

// showProgress keeps one line up to date on a terminal, and wipes it at the end.
func showProgress(file *os.File) func(done, total int) {
	if !isTerminal(file) {
		return func(int, int) {}
	}
	return func(done, total int) {
		line := fmt.Sprintf("Planned %d of %d resources", done, total)
		if fmt.Fprint(file, "\r"+line); done == total {
			fmt.Fprintf(file, "\r%*s\r", len(line), "")
		}
	}
}
