package main

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"

	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/pin"
	"github.com/planbridge/planbridge/internal/atomicfile"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/sdknames"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// An addition gives a package that is being added the names that its project has had so far.
type addition struct {
	parameters
	args       []string
	project    project
	purpose    purpose
	warn, tell func(text string)
}

// holdNames returns the names to save in the parameters. It stops a change that can break programs, and
// records any other in the project's lock.
func (a addition) holdNames(ctx context.Context) (string, error) {
	if a.purpose == looking { // `pulumi do` should not wait for every type of a large provider
		if saved, found := a.project.inSDK(a.Name); found && saved.Checksum == a.Checksum && saved.sameChoices(a.parameters) {
			return saved.Names, nil
		}
	}
	if err := a.checkTakeover(); err != nil {
		return "", err
	}
	before, err := a.baseline(ctx)
	if err != nil {
		return "", err
	}
	if before.text == "" && a.purpose == looking {
		return "", a.checkOverrides(ctx)
	}
	names, text, err := a.locksUnder(ctx, before.text, a.mender(before))
	if err != nil {
		return "", err
	}
	changes, err := a.changesSince(ctx, before, names, text)
	if err != nil {
		return "", err
	}
	a.warnOfOverrides(before)
	if err := a.judge(changes); err != nil {
		return "", err
	}
	recorded := before.inFile && before.release == a.release() && len(changes.Breaking)+len(changes.Added)+len(changes.LeftOut) == 0 &&
		!a.addsSecrets(before, text)
	if recorded || a.purpose == looking {
		return names, nil
	}
	if before.text == "" {
		a.tellOfImports()
	}
	return names, a.record(text)
}

func (a addition) changesSince(ctx context.Context, before baseline, names, text string) (lock.Changes, error) {
	if before.short {
		return lock.Changes{}, nil
	}
	leeway := lock.Leeway{LeavesOut: a.drops, Required: before.release == a.release()}
	changes, err := leeway.Compare(before.text, text)
	if err != nil || !before.inFile || len(changes.Breaking) > 0 {
		return changes, err
	}
	// An SDK of this very executable has other names if the file was edited, or has lost lines.
	saved, found := a.project.inSDK(a.Name)
	if !found || saved.Checksum != a.Checksum || saved.Names == names {
		return changes, nil
	}
	saved.Pin = a.Pin // it may have moved
	_, generated, err := saved.locksUnder(ctx, saved.Names, nil)
	if err != nil {
		return changes, err
	}
	edits, err := leeway.Compare(generated, text)
	changes.Breaking = edits.Breaking
	return changes, err
}

const releaseLabel = "Release: "

var releaseLine = regexp.MustCompile(`#\s*` + releaseLabel + `(\S+)`)

// release tells one release of a provider from another, on any platform if it has a version.
func (p parameters) release() string {
	switch {
	case p.Version != pin.NoVersion:
		return p.Version
	case p.isUnpinned():
		return unpinned
	}
	return p.Checksum
}

func (a addition) path() string { return a.project.lockPath(a.Name) }

func (a addition) fileName() string { return filepath.Base(a.path()) }

// locksUnder runs the provider, and returns the short and the whole lock of the package under an older lock. Mend
// may be nil.
func (p parameters) locksUnder(ctx context.Context, older string, mend mender) (short, whole string, err error) {
	shapes, done, err := p.shapesUnder(ctx, older)
	if err != nil {
		return "", "", err
	}
	defer done()
	if mend != nil {
		if shapes, err = mend(shapes); err != nil {
			return "", "", err
		}
	}
	return lock.Shorten(shapes)
}

// A mender gives a package other names for the new ones that break an SDK.
type mender func(*shape.Package) (*shape.Package, error)

// mender returns nil if the project may have used names that its baseline lacks.
func (a addition) mender(before baseline) mender {
	if before.short || before.text == "" && (a.Takeover || len(a.project.arguments(a.Name)) > 0) {
		return nil
	}
	return func(shapes *shape.Package) (*shape.Package, error) {
		shapes, changes, err := sdknames.Mend(shapes)
		if len(changes) > 0 {
			a.tell("These do not get their default names:" + firstOf(sdknames.Lines(changes)))
		}
		return shapes, err
	}
}

func (a addition) record(text string) error {
	text = lock.WithComment(text,
		"Commit this file. It holds the package's names from one release of the provider to the next.",
		"Each field is: attribute, name, type, use.",
		releaseLabel+a.release())
	if err := atomicfile.Write(a.path(), []byte(text), 0o644); err != nil {
		return fmt.Errorf("cannot record the names of the package %s: %w", a.Name, err)
	}
	a.tell(fmt.Sprintf("Wrote %s, which holds the package's names. Commit it.", a.fileName()))
	return nil
}

// tellOfImports comes with a new package, since `pulumi import` would fail before it starts the plugin.
func (a addition) tellOfImports() {
	if a.purpose == adding && a.project.isYAML() && !a.Takeover {
		a.tell(fmt.Sprintf("`pulumi import` finds the package %s only once the program uses it. Write the resource first, "+
			"then import it under that name.", a.Name))
	}
}
