package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/planbridge/planbridge/internal/pulumi/serve"
)

// A project saves both, and the engine looks for the plugin by them.
const (
	pluginName    = "planbridge"
	pluginVersion = "1.0.0"
)

func main() {
	switch {
	case asksFor("help", "-h", "-help", "--help"):
		fmt.Print(usage())
	case asksFor("version", "-version", "--version"):
		fmt.Println(pluginVersion)
	default:
		if err := serve.Plugin(relay{newPlugin()}); err != nil {
			fmt.Fprintln(os.Stderr, "error:", err)
			os.Exit(1)
		}
	}
}

func asksFor(words ...string) bool { return len(os.Args) > 1 && slices.Contains(words, os.Args[1]) }
