package clitest

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"

	"github.com/planbridge/planbridge/internal/dev/pulumicli"
)

func (s *Stack) settingsPath() string {
	return filepath.Join(s.Dir, "Pulumi."+pulumicli.StackName+".yaml")
}

// UsePassphrase has a new stack encrypt its secrets in a way that outlasts the test, as Keep needs.
func (s *Stack) UsePassphrase() {
	s.t.Helper()
	Check(s.t, os.Remove(s.settingsPath()))
}

var (
	// machineFolders finds the keys in which the engine names the program's files.
	machineFolders = regexp.MustCompile(`,"sourcePosition":"[^"]*"|,"stackTrace":\[[^\]]*\]`)
	passphraseSalt = regexp.MustCompile(`"salt": *("[^"]+")`)
)

// Keep writes the stored state to a new file, which Restore opens on any machine.
func (s *Stack) Keep(path string) {
	s.t.Helper()
	var compact, indented bytes.Buffer
	Check(s.t, json.Compact(&compact, []byte(s.State().JSON)))
	text := append(machineFolders.ReplaceAll(compact.Bytes(), nil), '\n')
	// A deep value would take megabytes of spaces.
	if Check(s.t, json.Indent(&indented, text, "", "  ")); indented.Len() < 4*len(text) {
		text = indented.Bytes()
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	Check(s.t, err)
	_, err = file.Write(text)
	Check(s.t, errors.Join(err, file.Close()))
}

// Restore gives the stack a state that Keep wrote, and settings that have only the salt of its passphrase.
func (s *Stack) Restore(path string) {
	s.t.Helper()
	checkpoint, err := os.ReadFile(path)
	Check(s.t, err)
	salt := passphraseSalt.FindSubmatch(checkpoint)
	if salt == nil {
		s.t.Fatalf("%s was not written with a passphrase", path)
	}
	Check(s.t, errors.Join(
		os.WriteFile(s.StatePath(), checkpoint, 0o644),
		os.WriteFile(s.settingsPath(), append([]byte("encryptionsalt: "), salt[1]...), 0o644),
	))
}
