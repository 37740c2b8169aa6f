package rollout

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Action is what an update would do to a resource. The worse one is greater.
type Action uint8

// The actions.
const (
	Same Action = iota
	Update
	Replace
	Error
)

var actionNames = [...]string{"same", "update", "replace", "error"}

func (a Action) String() string { return actionNames[a] }

func (a Action) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// Report is also the format of --json. It holds no property's value. Resources that are only read with get, or that
// only wait to be deleted, are left out. The command's exit status is 1 if either lifecycle gives a replace or an
// error, or if the export cannot be read.
//
//	{"resources": [{"urn": "urn:pulumi:prod::home::pet:index/cat:Cat::tom", "type": "pet:index/cat:Cat",
//	   "classic": {"action": "replace", "paths": ["indoor"], "replacedBy": ["indoor"]}, "new": {"action": "same"}}],
//	 "types": [{"type": "pet:index/cat:Cat", "terraformType": "pet_cat", "held": true,
//	   "classic": {"replace": 1}, "new": {"same": 1}}]}
type Report struct {
	Resources []Resource `json:"resources"`
	Types     []Summary  `json:"types"`
}

// Resource is the result for one resource. Classic is nil where there is no classic path.
type Resource struct {
	URN     string  `json:"urn"`
	Type    string  `json:"type"`
	Classic *Result `json:"classic"`
	New     *Result `json:"new"`

	name string
}

// Result is what one lifecycle plans.
type Result struct {
	Action Action `json:"action"`
	// Paths are the properties that change, and ReplacedBy those of them that force a replacement.
	Paths      []string `json:"paths,omitempty"`
	ReplacedBy []string `json:"replacedBy,omitempty"`
	Reasons    []string `json:"reasons,omitempty"`
}

// Summary counts the results of one type.
type Summary struct {
	Type          string `json:"type"`
	TerraformType string `json:"terraformType"`
	Held          bool   `json:"held"`
	Classic       Counts `json:"classic"`
	New           Counts `json:"new"`
}

// Counts has the actions that occur.
type Counts map[Action]int

func newReport(resources []Resource, describe func(token string) Type) *Report {
	byType := map[string]Summary{}
	for _, r := range resources {
		summary, ok := byType[r.Type]
		if !ok {
			t := describe(r.Type)
			summary = Summary{Type: r.Type, TerraformType: t.Name, Held: t.Held && t.HasClassicPath, New: Counts{}}
			if t.HasClassicPath {
				summary.Classic = Counts{}
			}
			byType[r.Type] = summary
		}
		if summary.New[r.New.Action]++; r.Classic != nil {
			summary.Classic[r.Classic.Action]++
		}
	}
	types := slices.AppendSeq([]Summary{}, maps.Values(byType))
	slices.SortFunc(types, func(a, b Summary) int { return strings.Compare(a.Type, b.Type) })
	return &Report{Resources: resources, Types: types}
}

// Err says how many resources would be replaced or fail, under either lifecycle, and is nil for none.
func (r *Report) Err() error {
	unsafe := 0
	for _, resource := range r.Resources {
		if resource.New.Action >= Replace || resource.Classic != nil && resource.Classic.Action >= Replace {
			unsafe++
		}
	}
	if unsafe > 0 {
		return fmt.Errorf("%d of %d resources would be replaced or fail", unsafe, len(r.Resources))
	}
	return nil
}

// WriteJSON writes the report for programs.
func (r *Report) WriteJSON(out io.Writer) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

// WriteText writes the report for people.
func (r *Report) WriteText(out io.Writer) error {
	if len(r.Resources) == 0 {
		_, err := io.WriteString(out, "The stack has no resources of this provider.\n")
		return err
	}
	var text strings.Builder
	const row = "%-8s %-8s %s\n"
	fmt.Fprintf(&text, row, "CLASSIC", "NEW", "RESOURCE")
	for _, resource := range r.Resources {
		fmt.Fprintf(&text, row, resource.Classic.word(), resource.New.word(), printable(resource.Type)+" "+printable(resource.name))
		for _, line := range resource.details() {
			fmt.Fprintf(&text, row, "", "", "  "+printable(line))
		}
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nTYPE\tIN TERRAFORM\tCLASSIC\tNEW\tRUNS ON")
	for _, t := range r.Types {
		runsOn := "new"
		if t.Held {
			runsOn = "classic"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", printable(t.Type), cmp.Or(t.TerraformType, "-"), t.Classic, t.New, runsOn)
	}
	_ = table.Flush() // into a strings.Builder
	_, err := io.WriteString(out, text.String())
	return err
}

func (c Counts) String() string {
	var parts []string
	for _, action := range slices.Sorted(maps.Keys(c)) {
		parts = append(parts, fmt.Sprintf("%d %s", c[action], action))
	}
	return cmp.Or(strings.Join(parts, ", "), "-")
}

func (r *Result) word() string {
	if r == nil {
		return "-"
	}
	return r.Action.String()
}

// details names the lifecycle only where the two differ.
func (r *Resource) details() []string {
	if r.Classic == nil || slices.Equal(r.Classic.lines(""), r.New.lines("")) {
		return r.New.lines("")
	}
	return slices.Concat(r.Classic.lines("classic: "), r.New.lines("new: "))
}

func (r *Result) lines(prefix string) []string {
	var lines []string
	for _, path := range r.Paths {
		if slices.Contains(r.ReplacedBy, path) {
			lines = append(lines, prefix+path+" forces a replacement")
		} else {
			lines = append(lines, prefix+path+" changes")
		}
	}
	for _, reason := range r.Reasons {
		for line := range strings.Lines(reason) {
			lines = append(lines, prefix+strings.TrimSpace(line))
		}
	}
	return lines
}

// printable keeps a name in someone's stack from acting on the terminal.
func printable(text string) string {
	if strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsGraphic(c) }) {
		return strconv.Quote(text)
	}
	return text
}
