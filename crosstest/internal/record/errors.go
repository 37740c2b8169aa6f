package record

import (
	"regexp"
	"slices"
	"strings"
)

var (
	colour = regexp.MustCompile(`\x1b\[[0-9;]*m`)
	// errorLine matches a diagnostic's first line, in the output for people and in that of -json.
	errorLine = regexp.MustCompile(`(?m)^(?:│ )?Error: (.+)$|^\{"@level":"error","@message":"Error: ((?:\\.|[^"\\])*)"`)
)

// ErrorsIn returns the summaries of the errors that Terraform printed.
func ErrorsIn(output string) (summaries []string) {
	for _, found := range errorLine.FindAllStringSubmatch(colour.ReplaceAllString(output, ""), -1) {
		if summary := strings.TrimSpace(found[1] + found[2]); !slices.Contains(summaries, summary) {
			summaries = append(summaries, summary)
		}
	}
	return summaries
}
