package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/planbridge/planbridge/internal/pulumi/lock"
)

// baseline is the lock that an addition starts from.
type baseline struct {
	text, release string
	// inFile says that the project's file holds it already.
	inFile bool
	// short says that it has only the names that are not the defaults, and so cannot show what breaks.
	short bool
}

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
		if _, text, err = earlier.locksUnder(ctx, earlier.Names, nil); err == nil {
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
