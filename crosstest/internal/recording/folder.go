package recording

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/planbridge/planbridge/internal/atomicfile"
)

// ID names a schema by its content.
func (s *Schema) ID() string {
	sum := sha256.New()
	fmt.Fprintln(sum, s.Protocol, len(s.Types))
	sum.Write(s.Types)
	sum.Write(s.Identities)
	return fmt.Sprintf("%.12x", sum.Sum(nil))
}

// Folder keeps steps as files that only their owner can read, since they hold secrets.
type Folder struct {
	dir     string
	schemas sync.Map // of *Schema, by ID: those that are known to be on disk
}

// Create makes a folder for a new recording. One that exists must be empty.
func Create(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
		return nil, errors.Join(err, fmt.Errorf("%s is not empty: a recording needs a folder of its own", dir))
	}
	return &Folder{dir: dir}, os.Chmod(dir, 0o700)
}

// Write adds a step.
func (f *Folder) Write(step *Step) error {
	for _, p := range slices.Concat(step.Planning().Providers, step.Providers) {
		if _, written := f.schemas.LoadOrStore(p.SchemaID, p.Schema); !written {
			if err := writeJSON(f.schemaPath(p.SchemaID), p.Schema); err != nil {
				return err
			}
		}
	}
	return writeJSON(filepath.Join(f.dir, fmt.Sprintf("step-%05d.json", step.Number)), step)
}

func (f *Folder) schemaPath(id string) string {
	return filepath.Join(f.dir, "schema-"+filepath.Base(id)+".json")
}

func writeJSON[T Step | Schema](path string, content *T) error {
	text, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(text, '\n'), 0o600)
}

// Read returns the steps of a recording, in order.
func Read(dir string) ([]*Step, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	f := &Folder{dir: dir}
	var steps []*Step
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, "step-") && strings.HasSuffix(name, ".json") {
			step, err := f.readStep(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			steps = append(steps, step)
		}
	}
	if len(steps) == 0 {
		return nil, fmt.Errorf("%s holds no recording; `crosstest run --record DIR` makes one", dir)
	}
	slices.SortFunc(steps, func(a, b *Step) int { return a.Number - b.Number })
	return steps, nil
}

func (f *Folder) readStep(path string) (*Step, error) {
	step, err := readJSON[Step](path)
	if step != nil && step.Version > Version {
		return nil, fmt.Errorf("%s has format %d, and this crosstest reads up to %d: use a newer one", path, step.Version, Version)
	}
	if err != nil {
		return nil, err
	}
	if !step.isWhole() {
		return nil, fmt.Errorf("%s is damaged: parts of the step are missing", path)
	}
	for _, providers := range [][]Provider{step.Planning().Providers, step.Providers} {
		for i := range providers {
			if providers[i].Schema, err = f.readSchema(providers[i].SchemaID); err != nil {
				return nil, err
			}
		}
	}
	return step, nil
}

func (s *Step) isWhole() bool {
	return s.Version > 0 && s.Verb != "" && s.Mode != "" &&
		!slices.Contains(slices.Concat(s.Calls, s.Extra), nil) && !slices.Contains(slices.Concat(s.Before.Objects, s.After.Objects), nil) &&
		(s.Plan == nil || !slices.Contains(s.Plan.Changes, nil)) && (s.Saved == nil || s.Saved.isWhole())
}

func (f *Folder) readSchema(id string) (*Schema, error) {
	if known, ok := f.schemas.Load(id); ok {
		return known.(*Schema), nil
	}
	schema, err := readJSON[Schema](f.schemaPath(id))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the recording is not whole: %w", err)
	} else if err != nil {
		return nil, err
	}
	f.schemas.Store(id, schema)
	return schema, nil
}

// readJSON returns what it could read along with an error, as a newer format may cause one.
func readJSON[T Step | Schema](path string) (*T, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	content := new(T)
	if err := json.Unmarshal(text, content); err != nil {
		return content, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return content, nil
}
