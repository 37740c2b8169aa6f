package clitest

import (
	"strings"
	"testing"
)

// WantText fails the test for each part that text lacks.
func WantText(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

// FailsOnLog is a test that fails for what a cross-test only logs: a step that is not compared.
type FailsOnLog struct{ testing.TB }

// Logf fails the test.
func (t FailsOnLog) Logf(format string, args ...any) { t.Errorf(format, args...) }
