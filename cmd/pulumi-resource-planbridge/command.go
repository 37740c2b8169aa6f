package main

import (
	"path/filepath"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/commandline"
)

// purpose is what the user's command does with a package.
type purpose int

const (
	// installing is any command that may change a project's SDKs.
	installing purpose = iota
	// adding is `pulumi package add`, which also works outside a project.
	adding
	// looking changes no project.
	looking
)

var purposes = map[string]purpose{
	"add": adding, "install": installing, "new": installing,
	"get-schema": looking, "get-mapping": looking, "gen-sdk": looking, "info": looking, "publish": looking,
	"check": looking, "do": looking,
}

// purposeOf takes the first word of a command line that it knows.
func purposeOf(commandLine []string) purpose {
	// The state converter runs `pulumi package add` itself, once it knows that the state can be moved.
	if len(commandLine) > 0 && strings.HasPrefix(filepath.Base(commandLine[0]), "pulumi-converter-") {
		return looking
	}
	for _, word := range commandLine {
		if p, ok := purposes[word]; ok {
			return p
		}
	}
	return installing
}

// enginesCommandLine returns the words that started the plugin's parent, or none. Nothing else tells the
// commands apart: `package add` and `package get-schema` make the very same calls.
func enginesCommandLine() []string { return commandline.OfEngine() }
