// Command setup sets up the named tools and prints their paths. With no names
// it takes the tools that the tests need.
package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// The first few may have to be installed by hand, which is better learnt before
// the long builds.
var forTests = []*toolchain.Tool{
	toolchain.PostgreSQL, toolchain.Node, toolchain.Python, toolchain.Kubernetes, toolchain.Etcd,
	toolchain.Vault, toolchain.Terraform, toolchain.Tofu,
	toolchain.PostgreSQLProvider, toolchain.RandomProvider, toolchain.TLSProvider,
	toolchain.VaultProvider, toolchain.KubernetesProvider, toolchain.Pulumi,
}

var others = []*toolchain.Tool{toolchain.Lint, toolchain.Moto, toolchain.AWSProvider}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(names []string) error {
	tools := forTests
	if len(names) > 0 {
		tools = nil
	}
	all := slices.Concat(forTests, others)
	for _, name := range names {
		i := slices.IndexFunc(all, func(t *toolchain.Tool) bool { return t.Name() == name })
		if i < 0 {
			return fmt.Errorf("no tool is called %q: docs/development.md lists them", name)
		}
		tools = append(tools, all[i])
	}
	for _, tool := range tools {
		path, err := tool.Path()
		if err != nil {
			return err
		}
		fmt.Println(path)
	}
	return nil
}
