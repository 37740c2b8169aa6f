package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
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
	for _, word := range commandLine {
		if p, ok := purposes[word]; ok {
			return p
		}
	}
	return installing
}

// enginesCommandLine returns the words that started the plugin's parent, or none. Nothing else tells the
// commands apart: `package add` and `package get-schema` make the very same calls.
func enginesCommandLine() []string {
	if line, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", os.Getppid())); err == nil {
		return strings.Split(string(line), "\x00")
	}
	line, _ := exec.Command("/bin/ps", "-ww", "-o", "args=", "-p", strconv.Itoa(os.Getppid())).Output()
	return strings.Fields(string(line))
}
