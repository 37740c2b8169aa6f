package record

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
)

type shownChange struct {
	Address, Mode, Type, Deposed string
	Previous                     string `json:"previous_address"`
	Change                       struct {
		Actions      []string
		After        json.RawMessage
		Importing    *struct{}
		Sensitive    json.RawMessage     `json:"after_sensitive"`
		ReplacePaths [][]json.RawMessage `json:"replace_paths"`
	}
}

// plan asks Terraform what a saved plan holds.
func (in Invocation) plan(file string) (*recording.Plan, error) {
	text, err := in.ask("show", "-json", file)
	if err != nil {
		return nil, err
	}
	var shown struct {
		Changes []shownChange `json:"resource_changes"`
	}
	if err := json.Unmarshal(text, &shown); err != nil {
		return nil, fmt.Errorf("reading Terraform's plan: %w", err)
	}
	plan := &recording.Plan{}
	for _, c := range shown.Changes {
		if c.Mode == "managed" && !recording.BuiltIn(c.Type) {
			plan.Changes = append(plan.Changes, c.recorded())
		}
	}
	return plan, nil
}

func (c shownChange) recorded() *recording.Change {
	change := &recording.Change{
		Address: c.Address, Previous: c.Previous, Type: c.Type, Deposed: c.Deposed,
		Actions: c.Change.Actions, Importing: c.Change.Importing != nil, After: c.Change.After,
	}
	for _, path := range c.Change.ReplacePaths {
		var name string
		if len(path) > 0 && json.Unmarshal(path[0], &name) == nil {
			change.Forcing = append(change.Forcing, name)
		}
	}
	var marks map[string]json.RawMessage
	_ = json.Unmarshal(c.Change.Sensitive, &marks) // it is false where there is no object
	for name, mark := range marks {
		if holdsTrue(mark) {
			change.Sensitive = append(change.Sensitive, name)
		}
	}
	slices.Sort(change.Sensitive)
	change.Forcing = slices.Compact(slices.Sorted(slices.Values(change.Forcing)))
	return change
}

func holdsTrue(marks json.RawMessage) bool {
	for decoder := json.NewDecoder(bytes.NewReader(marks)); ; {
		if token, err := decoder.Token(); err != nil || token == true {
			return err == nil
		}
	}
}
