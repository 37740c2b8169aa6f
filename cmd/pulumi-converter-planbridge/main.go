// Pulumi-converter-planbridge moves a Terraform state into a Pulumi stack, and back:
//
//	pulumi import --from planbridge terraform.tfstate
//	pulumi-converter-planbridge export
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
)

const converterVersion = "1.0.0"

func usage() string {
	return `Usage:
  pulumi import --from planbridge STATE [-- FLAGS]
      Moves every managed resource of a terraform.tfstate into the stack. With - for STATE, it reads standard input.

` + new(importOptions).flags().FlagUsages() + `
  pulumi-converter-planbridge export [STACK.json] [FLAGS]
      Writes the stack's bridged resources as a terraform.tfstate. STACK.json, or - for standard input, is the output of
      "pulumi stack export --show-secrets". Without it, that command is run.

` + new(exportOptions).flags().FlagUsages()
}

func misuse(problem string) error { return errors.New(problem + "\n\n" + usage()) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Args[1:])
	stop()
	if errors.Is(err, pflag.ErrHelp) {
		fmt.Print(usage())
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	command := ""
	if len(args) > 0 {
		command = args[0]
	}
	switch command {
	case "export":
		return export(ctx, args[1:])
	case finishCommand:
		return finishProgram(ctx)
	case "help", "-h", "-help", "--help":
		return pflag.ErrHelp
	case "version", "-version", "--version":
		fmt.Println(converterVersion)
		return nil
	}
	if command != "" && !strings.HasPrefix(command, "-") {
		return misuse(fmt.Sprintf("there is no command %q", command))
	}
	// The engine holds a pipe to each plugin, and gives it only flags for its own logging.
	if info, err := os.Stdin.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
		return pflag.ErrHelp
	}
	return serve(ctx)
}
