// Package suggest finds the valid name that a mistaken one was probably meant to be.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agext/levenshtein"
)

// Nearest returns the candidate closest to name, or "" when there are none. Letter case and
// underscores do not count, so a Terraform spelling finds its Pulumi one.
func Nearest(name string, candidates []string) string {
	const longestCompared = 200
	name = fold(name[:min(len(name), longestCompared)])
	nearest, least := "", 0
	for _, candidate := range candidates {
		if distance := levenshtein.Distance(name, fold(candidate), nil); nearest == "" || distance < least {
			nearest, least = candidate, distance
		}
	}
	return nearest
}

// DidYouMean returns a clause that offers the nearest candidate, or "" when there are none.
func DidYouMean(name string, candidates []string) string {
	if nearest := Nearest(name, candidates); nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	return ""
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
