package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
)

func TestAPreviewShowsAnUpgradeOfEitherKindOfProvider(t *testing.T) {
	stack, executables := newStack(t, newMirror(t)), t.TempDir()
	stack.Env = append(stack.Env, "PET_OWNER=somebody")
	wantOutput(t, stack.Run("package", "add", pluginName, petIn(t, executables, feline)), "Write the resource first")
	const (
		byDefault = "\n  tom: {type: 'pet:Cat', properties: {name: tom}}"
		explicit  = "\n  clinic: {type: 'pulumi:providers:pet'}\n  rex: {type: 'pet:Dog', options: {provider: '${clinic}'}}"
		upgrade   = "the provider pet changes from 5.0.0 to 5.1.0"
	)
	// The engine finds the package of an import through the program.
	wantOutput(t, stack.Fail("import", "--skip-preview", "pet:index/cat:Cat", "tom", "cat/tom"), "pulumi-resource-pet")
	edit(t, stack, "\nresources:"+byDefault)
	wantOutput(t, stack.Run("import", "--skip-preview", "--protect=false", "pet:index/cat:Cat", "tom", "cat/tom"), "name: tom")
	edit(t, stack, "\nresources:"+byDefault+explicit)
	stack.Run("up", "--skip-preview")

	// An older plugin's stack does not name the release, and learns it with no update.
	state := read(t, stack.StatePath())
	older := regexp.MustCompile(`"`+releasePrefix+`5.0.0":\s*null,`).ReplaceAllString(state, "")
	if older == state {
		t.Fatalf("no release in\n%s", state)
	}
	clitest.Check(t, os.WriteFile(stack.StatePath(), []byte(older), 0o600))
	same := stack.Run("up", "--skip-preview")
	if stack.WantChanges(same, nil); strings.Contains(same.Output, "changes from") {
		t.Error(same.Output)
	}
	wantOutput(t, stack.Run("refresh", "--skip-preview"), "1.0.0 < 5.0.0", "This runs pet 5.0.0")

	stack.Run("package", "add", pluginName, petIn(t, executables, laterFeline))
	edit(t, stack, "\nresources:"+byDefault)
	wantOutput(t, stack.Run("preview"), upgrade)
	edit(t, stack, "\nresources:"+explicit)
	upgraded := stack.Run("up", "--skip-preview")
	wantOutput(t, upgraded, upgrade)
	stack.WantChanges(upgraded, map[string]string{"clinic": "update", "tom": "delete"})
}
