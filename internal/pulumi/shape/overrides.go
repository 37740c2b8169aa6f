package shape

import (
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
)

// OverridesError lists the mistakes in a package's overrides.
type OverridesError struct {
	Package  string
	Mistakes []Mistake
}

// Mistake is one of those. Where is in Go's spelling, such as Resources["pet_dog"].Token.
type Mistake struct{ Where, What string }

func (e *OverridesError) Error() string {
	var text strings.Builder
	text.WriteString("the overrides of the package " + e.Package + " have mistakes:")
	for _, m := range e.Mistakes {
		text.WriteString("\n  " + m.Where + ": " + m.What)
	}
	return text.String()
}

// Chosen returns a choice, or fallback when none was made.
func Chosen(c override.Choice, fallback bool) bool {
	return c == override.Yes || c == override.Default && fallback
}

// IsArchive reports whether a field takes an archive.
func IsArchive(f override.File) bool { return f == override.ArchivePath || f == override.ArchiveBase64 }
