package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/planbridge/planbridge/internal/adapter/pin"
	"github.com/planbridge/planbridge/internal/atomicfile"
	"github.com/planbridge/planbridge/internal/lock"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/shape"
)

// acceptVariable is no flag, because Pulumi.yaml would keep a flag for every later upgrade.
const acceptVariable = "PLANBRIDGE_ACCEPT"

// An addition gives a package that is being added the names that its project has had so far.
type addition struct {
	parameters
	args       []string
	project    project
	purpose    purpose
	warn, tell func(text string)
}

// baseline is the lock that an addition starts from.
type baseline struct {
	text, release string
	// inFile says that the project's file holds it already.
	inFile bool
	// short says that it has only the names that are not the defaults, and so cannot show what breaks.
	short bool
}

// holdNames returns the names to save in the parameters. It stops a change that can break programs, and
// records any other in the project's lock.
func (a addition) holdNames(ctx context.Context) (string, error) {
	before, err := a.baseline(ctx)
	if err != nil {
		return "", err
	}
	if before.text == "" && a.purpose == looking {
		return "", nil
	}
	names, text, err := a.locksUnder(ctx, before.text)
	if err != nil {
		return "", err
	}
	changes, err := a.changesSince(ctx, before, names, text)
	if err != nil {
		return "", err
	}
	if err := a.judge(changes); err != nil {
		return "", err
	}
	recorded := before.inFile && before.release == a.release() && len(changes.Breaking)+len(changes.Added)+len(changes.LeftOut) == 0
	if recorded || a.purpose == looking {
		return names, nil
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
	_, generated, err := saved.locksUnder(ctx, saved.Names)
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
	if p.Version == pin.NoVersion {
		return p.Checksum
	}
	return p.Version
}

func (a addition) path() string { return a.project.lockPath(a.Name) }

func (a addition) fileName() string { return filepath.Base(a.path()) }

func (a addition) baseline(ctx context.Context) (baseline, error) {
	content, err := os.ReadFile(a.path())
	if errors.Is(err, fs.ErrNotExist) {
		return a.baselineWithNoFile(ctx)
	}
	if err != nil {
		return baseline{}, fmt.Errorf("cannot read the names of the package %s: %w", a.Name, err)
	}
	found := baseline{text: string(content), inFile: true}
	if err := checkLock(found.text, a.Name); err != nil {
		return baseline{}, fmt.Errorf("%s: %w\nRestore the file from version control; after a merge, take one side whole. "+
			"If you delete it, the names are taken from %s", a.path(), err, filepath.Join("sdks", a.Name))
	}
	if line := releaseLine.FindStringSubmatch(found.text); line != nil {
		found.release = line[1]
	}
	return found, nil
}

func checkLock(text, name string) error {
	file, err := lock.Parse(text)
	if err != nil {
		return err
	}
	if file.Empty() {
		return errors.New("the lock is empty")
	}
	if err := file.BelongsTo(name); err != nil {
		return err
	}
	return file.Check()
}

// baselineWithNoFile asks the release that the project has had so far for its names.
func (a addition) baselineWithNoFile(ctx context.Context) (baseline, error) {
	earlier, found, err := a.project.earlier(ctx, a.Name, a.args)
	if !found {
		return baseline{}, nil
	}
	if err == nil {
		var text string
		if _, text, err = earlier.locksUnder(ctx, earlier.Names); err == nil {
			return baseline{text: text, release: earlier.release()}, nil
		}
	}
	problem := fmt.Sprintf("there is no %s, and the provider that the project has had so far cannot be asked for its names: %v", a.fileName(), err)
	// With the same version, the executable was rebuilt in place or is another platform's: nothing can bring the old one back.
	if earlier.Version == a.Version || a.accepted() || a.purpose == looking {
		a.warn(problem + "\nTokens and names may have changed: preview before the next update.")
		return baseline{text: earlier.Names, short: true}, nil
	}
	return baseline{}, fmt.Errorf("%s\nThe package was not changed. Bring that executable back, or run the command again with %s "+
		"and preview before the next update", problem, a.acceptance())
}

// locksUnder runs the provider, and returns the short and the whole lock of the package under an older lock.
func (p parameters) locksUnder(ctx context.Context, older string) (short, whole string, err error) {
	rules := shape.Rules{Name: p.Name}
	if older != "" {
		if rules.Lock, err = lock.Parse(older); err != nil {
			return "", "", err
		}
	}
	source, err := p.source(ctx)
	if err != nil {
		return "", "", err
	}
	instance, err := source.Start(ctx, seam.Options{Log: func(seam.Level, string) {}})
	if err != nil {
		return "", "", err
	}
	defer instance.Close()
	shapes, err := shape.NewPackage(instance.Catalog, rules)
	if err != nil {
		return "", "", err
	}
	return lock.Shorten(shapes)
}

func (a addition) acceptance() string { return acceptVariable + "=" + a.Name + "@" + a.Version }

func (a addition) accepted() bool {
	words := strings.FieldsFunc(os.Getenv(acceptVariable), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
	return slices.Contains(words, a.Name+"@"+a.Version)
}

// judge tells the user what the change breaks, and refuses it unless they have accepted it.
func (a addition) judge(changes lock.Changes) error {
	if len(changes.LeftOut) > 0 {
		a.warn(fmt.Sprintf("--include and --exclude now leave these out of the package %s:%s", a.Name, firstOf(changes.LeftOut)))
	}
	if len(changes.Breaking) == 0 {
		return nil
	}
	heading := fmt.Sprintf("%s %s can break programs that use the package as the project has it:", a.Name, a.Version)
	goesOn := a.accepted() || a.purpose == looking
	if goesOn || len(changes.Breaking) > mostListed {
		a.warn(heading + list(changes.Breaking))
	}
	if goesOn {
		return nil
	}
	return fmt.Errorf("%s%s\nThe package was not changed. To accept these changes, run the command again with %s",
		heading, firstOf(changes.Breaking), a.acceptance())
}

// mostListed keeps an error within what gRPC carries.
const mostListed = 30

func list(items []string) string { return "\n  " + strings.Join(items, "\n  ") }

func firstOf(items []string) string {
	if len(items) <= mostListed {
		return list(items)
	}
	return fmt.Sprintf("%s\n  and %d more", list(items[:mostListed]), len(items)-mostListed)
}

func (a addition) record(text string) error {
	text = lock.WithComment(text,
		"Commit this file. It holds the package's names from one release of the provider to the next.",
		"Each field is: attribute, name, type, use.",
		releaseLabel+a.release())
	if err := atomicfile.Write(a.path(), []byte(text), 0o644); err != nil {
		return fmt.Errorf("cannot record the names of the package %s in %s: %w", a.Name, a.path(), err)
	}
	a.tell(fmt.Sprintf("Wrote %s, which holds the package's names. Commit it.", a.fileName()))
	return nil
}
