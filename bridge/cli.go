package bridge

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/serve"
	"github.com/planbridge/planbridge/internal/suggest"
)

// command is something that the executable does when it is run by hand.
type command struct {
	name, summary string
	// operands name the arguments after the flags. One in brackets may be left out.
	operands []string
	// define declares the command's flags, and returns what runs once they are parsed.
	define func(*flag.FlagSet) action
}

type action func(s *server, operands []string, out io.Writer) error

var commands = []command{
	{"schema", "Print the Pulumi package schema.", nil, defineSchema},
	{"lock", "Record today's tokens, names and flattening in a file to embed.", nil, defineLock},
	{"compare", "List what programs written for another schema would notice of this build.", []string{"SCHEMA.json"}, defineCompare},
	{"docs", "Gather descriptions and examples from the upstream's docs folder into a file to embed.", []string{"FOLDER"}, defineDocs},
	{"rollout", "Plan an exported stack under both lifecycles, and apply nothing.", []string{"[STACK.json]"}, defineRollout},
}

// usageError is a mistake on the command line, for which the exit status is 2.
type usageError struct{ error }

func runCommandLine(pkg Package, args []string, stdout, stderr io.Writer) (status int) {
	s := newServer(pkg, toggleFromEnv())
	err := s.dispatch(args, stdout, stderr)
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, "error:", err)
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(stderr, "Run %s --help for the usage.\n", s.executable())
		return 2
	}
	return 1
}

func (s *server) executable() string { return "pulumi-resource-" + s.pkg.Name }

func (s *server) dispatch(args []string, stdout, stderr io.Writer) error {
	if len(args) == 0 {
		fmt.Fprintf(stderr, "Serving for PULUMI_DEBUG_PROVIDERS=%s:PORT. Run with --help for the commands.\n", s.pkg.Name)
		return serve.Plugin(s)
	}
	names := []string{"--help", "--version"}
	for _, c := range commands {
		if names = append(names, c.name); c.name == args[0] {
			defer s.Close()
			return c.run(s, args[1:], stdout)
		}
	}
	switch strings.TrimLeft(args[0], "-") {
	case "help", "h":
		s.printHelp(stdout)
		return nil
	case "version":
		_, err := fmt.Fprintln(stdout, s.pkg.Version)
		return err
	}
	if slices.ContainsFunc(args, isAddress) {
		return serve.Plugin(s) // the engine's flags are for its own logging and tracing
	}
	return usageError{fmt.Errorf("there is no command %q%s", args[0], suggest.DidYouMean(args[0], names))}
}

func isAddress(arg string) bool {
	_, _, err := net.SplitHostPort(arg)
	return err == nil
}

func (s *server) printHelp(out io.Writer) {
	fmt.Fprintf(out, "%s is the Pulumi provider for %s. Pulumi starts it by itself.\n\n"+
		"Usage: %[1]s COMMAND\n\n", s.executable(), s.pkg.Name)
	for _, c := range commands {
		fmt.Fprintf(out, "  %-10s %s\n", c.name, c.summary)
	}
	fmt.Fprint(out, "  --version  Print the version.\n\n"+
		"COMMAND --help lists a command's flags. With no command, it prints a port and serves there, for a debugger.\n")
}

func (c command) run(s *server, args []string, out io.Writer) error {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	act := c.define(flags)
	operands, err := parseAnywhere(flags, args)
	usage := strings.Join(append([]string{s.executable(), c.name, "[FLAGS]"}, c.operands...), " ")
	required := slices.DeleteFunc(slices.Clone(c.operands), func(name string) bool { return name[0] == '[' })
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintf(out, "%s\n\nUsage: %s\n", c.summary, usage)
		flags.SetOutput(out)
		flags.PrintDefaults()
		return nil
	case err != nil:
		return usageError{err}
	case len(operands) < len(required) || len(operands) > len(c.operands):
		return usageError{errors.New("expected " + usage)}
	}
	return act(s, operands, out)
}

// parseAnywhere also takes flags that come after an operand.
func parseAnywhere(flags *flag.FlagSet, args []string) (operands []string, err error) {
	for {
		if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
			return operands, err
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}
