package pending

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
	"syscall"

	"github.com/planbridge/planbridge/internal/atomicfile"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// Record is an object that its stack may not know of. It holds nothing that state would encrypt.
type Record struct {
	URN string `json:"urn"`
	// ID is empty while the create runs.
	ID string `json:"id"`
	// Failed says that the create ended in an error after it had made the object.
	Failed bool `json:"failed,omitempty"`
	// PID is the process that runs the create, while it does.
	PID int `json:"pid,omitempty"`
	// Owner tells apart stacks that have the same URNs. It is empty if the engine did not say, and in the
	// records of the first release.
	Owner string `json:"owner,omitempty"`
	// Likeness, unless nil, is how to know an object that has no ID.
	Likeness *Likeness `json:"likeness,omitempty"`

	// File is where Find found the record.
	File string `json:"-"`
}

// folder returns where the records are, or "" for a user with no home.
func folder() string {
	home := os.Getenv("PULUMI_HOME")
	if home == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		home = filepath.Join(user, ".pulumi")
	}
	return filepath.Join(home, "planbridge", "pending")
}

// StackPrefix returns how the path of every record of a URN's project and stack begins.
func StackPrefix(urn string) string {
	parts := prop.ParseURN(urn)
	return filepath.Join(folder(), fmt.Sprintf("%.6x-", sha256.Sum256([]byte(parts.Stack+"::"+parts.Project))))
}

func urnPrefix(urn string) string {
	return fmt.Sprintf("%s%.12x", StackPrefix(urn), sha256.Sum256([]byte(urn)))
}

// Find returns a URN's records.
func Find(urn string) ([]Record, error) {
	entries, err := os.ReadDir(folder())
	if isOutOfReach(err) || err == nil && len(entries) == 0 {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("looking for records of interrupted creates: %w", err)
	}
	prefix := filepath.Base(urnPrefix(urn))
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return !strings.HasPrefix(entry.Name(), prefix) || !strings.HasSuffix(entry.Name(), ".json")
	})
	var records []Record
	var damage error
	for _, entry := range entries {
		record := Record{File: filepath.Join(folder(), entry.Name())}
		text, err := os.ReadFile(record.File)
		if err == nil {
			err = json.Unmarshal(text, &record)
		}
		if err == nil {
			records = append(records, record)
		} else if !errors.Is(err, fs.ErrNotExist) {
			damage = fmt.Errorf("the record of an interrupted create, %s, cannot be read (%w); "+
				"look for an object that the stack does not hold, then delete that file", record.File, err)
		}
	}
	return records, damage
}

// isOutOfReach reports a folder where no plugin of this user's can have written.
func isOutOfReach(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR)
}

// Discard removes a record that Find or Save returned.
func (r Record) Discard() {
	_ = os.Remove(r.File) // the next Create names a file that is left
}

// Save writes the record to a file of the object's own, so that it replaces no other object's.
func (r Record) Save() (Record, error) {
	if err := makeFolder(); err != nil {
		return r, err
	}
	text, _ := json.Marshal(r) // it holds only strings and numbers
	object := fmt.Sprintf("%q %q %d", r.Owner, r.ID, r.PID)
	r.File = fmt.Sprintf("%s-%.6x.json", urnPrefix(r.URN), sha256.Sum256([]byte(object)))
	return r, atomicfile.Write(r.File, append(text, '\n'), 0o600)
}

func makeFolder() error {
	if folder() == "" {
		return errors.New("neither PULUMI_HOME nor a home folder is set")
	}
	return os.MkdirAll(folder(), 0o700)
}

// CheckWritable returns the error that Save would meet, while there is still somebody to tell.
func CheckWritable() error {
	if err := makeFolder(); err != nil {
		return err
	}
	probe, err := os.CreateTemp(folder(), ".probe-")
	if err != nil {
		return err
	}
	defer os.Remove(probe.Name())
	_, err = probe.WriteString("\n") // a full disk still takes an empty file
	return errors.Join(err, probe.Close())
}
