package plugin

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/hashicorp/go-version"
)

// Find is FindOfKind for a resource plugin.
func Find(name, wanted string) (string, error) { return FindOfKind("resource", name, wanted) }

// FindOfKind returns the executable of a plugin: the one on PATH, as Pulumi prefers that, or else the installed one. With no
// version it takes the newest.
func FindOfKind(kind, name, wanted string) (string, error) {
	file := "pulumi-" + kind + "-" + name
	if ignored, _ := strconv.ParseBool(os.Getenv("PULUMI_IGNORE_AMBIENT_PLUGINS")); !ignored {
		if path, err := exec.LookPath(file); err == nil {
			return path, nil
		}
	}
	home, _ := os.UserHomeDir()
	installed := filepath.Join(cmp.Or(os.Getenv("PULUMI_HOME"), filepath.Join(home, ".pulumi")), "plugins")
	entries, _ := os.ReadDir(installed) // then none is installed
	var best *version.Version
	var found string
	for _, entry := range entries {
		text, isPlugin := strings.CutPrefix(entry.Name(), kind+"-"+name+"-v")
		release, err := version.NewSemver(text)
		if !isPlugin || err != nil || wanted != "" && text != strings.TrimPrefix(wanted, "v") || best != nil && release.LessThan(best) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(installed, entry.Name(), file)); err == nil {
			best, found = release, path
		}
	}
	if found == "" {
		return "", fmt.Errorf("the %s plugin %s is not installed", kind, strings.TrimSpace(name+" "+wanted))
	}
	return found, nil
}
