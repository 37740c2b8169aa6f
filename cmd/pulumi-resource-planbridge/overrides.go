package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/overrides"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

func overridesFile(name string) string { return pluginName + "." + name + ".yaml" }

// overrides reads the project's file for a package.
func (p project) overrides(name string) (_ overrides.Set, found bool, _ error) {
	text, err := os.ReadFile(filepath.Join(p.root, overridesFile(name)))
	if errors.Is(err, fs.ErrNotExist) {
		return overrides.Set{}, false, nil
	}
	if err != nil {
		return overrides.Set{}, true, fmt.Errorf("cannot read the overrides of the package %s: %w", name, err)
	}
	set, err := overrides.Parse(overridesFile(name), text)
	return set, true, err
}

// checkOverrides is for a command that needs no lock.
func (p parameters) checkOverrides(ctx context.Context) error {
	if p.Overrides.IsZero() {
		return nil
	}
	_, done, err := p.shapesUnder(ctx, "")
	if err == nil {
		done()
	}
	return err
}

// addsSecrets reports whether the overrides have hidden a field that the lock has as plain. Once that is recorded, it
// cannot be lost with the file.
func (a addition) addsSecrets(before baseline, text string) bool {
	if a.Overrides.IsZero() {
		return false
	}
	undone, err := lock.Leeway{Required: true}.Compare(text, before.text)
	return err != nil || len(undone.Breaking) > 0
}

// warnOfOverrides speaks of the changes to the file that do more, or less, than the user may expect.
func (a addition) warnOfOverrides(before baseline) {
	file := overridesFile(a.Name)
	if saved, found := a.project.inSDK(a.Name); found {
		if a.Overrides.IsZero() && !saved.Overrides.IsZero() {
			a.warn(fmt.Sprintf("the package %s loses its overrides, as %s is missing or empty.", a.Name, file))
		} else if saved.Overrides.Prefix != a.Overrides.Prefix || !maps.Equal(saved.Overrides.Modules, a.Overrides.Modules) {
			a.warn(fmt.Sprintf("%s: prefix and modules name only the types that %s does not hold yet.", file, a.fileName()))
		}
	}
	locked, err := lock.Parse(before.text)
	if err != nil {
		return // it was checked when it was read
	}
	for _, name := range slices.Sorted(maps.Keys(a.Overrides.Resources)) {
		now, was := a.Overrides.Resources[name], locked.Token(shape.Resource, name)
		if was != "" && now.Omit {
			a.warn(fmt.Sprintf("%s now omits %s. %s", file, name, deleteThemFirst))
		} else if was != "" && now.Token != "" && now.Token != was && !slices.Contains(now.Aliases, was) {
			a.warn(fmt.Sprintf("%s: Pulumi will delete each %s that a stack holds, and create it anew under its new token. "+
				"To keep them, add `aliases: [%q]`.", file, name, was))
		}
	}
}

// refuseStaleOverrides stops a program whose SDK was generated before the file's last change. Otherwise a field that
// the user has just made secret would be shown and stored in the clear.
func (p *plugin) refuseStaleOverrides() error {
	project, _ := findProject(looking)
	name := p.chosen.Name
	p.warnOfStrayFiles(project, name)
	switch now, found, err := project.overrides(name); {
	case err != nil || now.Equals(p.chosen.Overrides):
		return err
	case found:
		return fmt.Errorf("%s has changed since the SDK of the package %s was generated; run `pulumi install`", overridesFile(name), name)
	case exists(project.lockPath(name)): // or else the SDK came from elsewhere, with its overrides
		p.warn(fmt.Sprintf("%s is missing. The SDK keeps its overrides until the next `pulumi install`.", overridesFile(name)))
	}
	return nil
}

// warnOfUnsavedSecrets is for a refresh or a destroy, which has to work whatever the project holds.
func (p *plugin) warnOfUnsavedSecrets() {
	project, _ := findProject(looking)
	now, _, err := project.overrides(p.chosen.Name)
	if err != nil {
		p.warn("this run has the overrides that the stack has saved, and " + err.Error())
	} else if secrets := now.SecretsBeyond(p.chosen.Overrides); len(secrets) > 0 {
		p.warn(fmt.Sprintf("the stack has saved older overrides than %s. These are not secret until `pulumi install` and `pulumi up` "+
			"have run:%s", overridesFile(p.chosen.Name), firstOf(secrets)))
	}
}

var (
	likeOverrides = regexp.MustCompile(`(?i)^` + pluginName + `\b.*\.(ya?ml|json)$`)
	overridesName = regexp.MustCompile(`^` + pluginName + `\.([a-z0-9-]+)\.yaml$`)
)

// warnOfStrayFiles names the files that were plainly meant as overrides, and that no package reads.
func (p *plugin) warnOfStrayFiles(project project, name string) {
	entries, _ := os.ReadDir(project.root)
	for _, entry := range entries {
		if !likeOverrides.MatchString(entry.Name()) {
			continue
		}
		if owner := overridesName.FindStringSubmatch(entry.Name()); owner == nil || owner[1] != name && !project.has(owner[1]) {
			p.warn(fmt.Sprintf("no package of this project reads %s. The overrides of %s go in %s.", entry.Name(), name, overridesFile(name)))
		}
	}
}

func (p project) has(name string) bool { return exists(p.lockPath(name)) || len(p.arguments(name)) > 0 }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
