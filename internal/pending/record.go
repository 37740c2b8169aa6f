// Package pending remembers objects that were made for an engine that died before it could record them.
package pending

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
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
}

// Path returns the file for a URN's record, or "" for a user with no home.
func Path(urn string) string {
	prefix := StackPrefix(urn)
	if prefix == "" {
		return ""
	}
	return fmt.Sprintf("%s%.12x.json", prefix, sha256.Sum256([]byte(urn)))
}

// StackPrefix returns how the Path of every URN of the same project and stack begins.
func StackPrefix(urn string) string {
	home := os.Getenv("PULUMI_HOME")
	if home == "" {
		user, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		home = filepath.Join(user, ".pulumi")
	}
	stack, rest, _ := strings.Cut(urn, "::")
	project, _, _ := strings.Cut(rest, "::")
	return filepath.Join(home, "planbridge", "pending", fmt.Sprintf("%.6x-", sha256.Sum256([]byte(stack+"::"+project))))
}

// Find returns a URN's record, or nil.
func Find(urn string) (*Record, error) {
	path := Path(urn)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil // where this user cannot read, no plugin of theirs has written
	}
	var record Record
	if err == nil {
		err = json.Unmarshal(text, &record)
	}
	if err != nil {
		return nil, fmt.Errorf("the record of an interrupted create, %s, cannot be read (%w); "+
			"look for an object that the stack does not hold, then delete that file", path, err)
	}
	return &record, nil
}

// Settle discards the record of an object that its stack turns out to hold.
func Settle(urn, id string) {
	if record, _ := Find(urn); record != nil && record.ID == id {
		_ = os.Remove(Path(urn)) // the next Create names a file that is left
	}
}

// save drops its error, as it runs only when nobody is left to tell.
func (r Record) save() {
	if path := Path(r.URN); path != "" {
		text, _ := json.Marshal(r) // it holds only strings and numbers
		_ = replaceFile(path, append(text, '\n'))
	}
}

// replaceFile leaves the old content or the new, whenever the machine stops.
func replaceFile(path string, content []byte) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".new-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(content)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
