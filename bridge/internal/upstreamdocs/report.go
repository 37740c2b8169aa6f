package upstreamdocs

import (
	"fmt"
	"strings"
)

// Report says how much of the upstream's docs could be used, and names the rest.
type Report struct {
	// Inputs counts those of the package, at every depth, and Described those that have a description.
	Inputs, Described int
	// Examples counts the blocks of HCL, and Converted those that are whole in every language.
	Examples, Converted int
	// Unpaged names types. The other lists have a file, a line for an example, and the reason.
	Unpaged, Unused, LeftOut, Partial []string
}

// String returns the lists and then the counts, which so end up in sight.
func (r Report) String() string {
	var text strings.Builder
	for _, list := range []struct {
		title string
		lines []string
	}{
		{"These have no page. If one exists, name it with the override DocsPage:", r.Unpaged},
		{"These pages are not used:", r.Unused},
		{"These examples are left out:", r.LeftOut},
		{"These examples are converted in part:", r.Partial},
	} {
		if len(list.lines) > 0 {
			fmt.Fprintf(&text, "%s\n  %s\n\n", list.title, strings.Join(list.lines, "\n  "))
		}
	}
	fmt.Fprintf(&text, "%d of %d inputs have a description, and %d of %d examples are converted whole.\n",
		r.Described, r.Inputs, r.Converted, r.Examples)
	return text.String()
}
