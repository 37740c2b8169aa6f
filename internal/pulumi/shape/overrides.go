package shape

import "github.com/planbridge/planbridge/bridge/override"

// Chosen returns a choice, or fallback when none was made.
func Chosen(c override.Choice, fallback bool) bool {
	return c == override.Yes || c == override.Default && fallback
}

// IsArchive reports whether a field takes an archive.
func IsArchive(f override.File) bool { return f == override.ArchivePath || f == override.ArchiveBase64 }
