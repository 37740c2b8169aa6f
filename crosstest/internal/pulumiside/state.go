package pulumiside

import (
	"encoding/json"
	"errors"
	"maps"
	"os"
	"slices"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

type object = map[string]json.RawMessage

// checkpoint is the backend's file for a stack.
type checkpoint struct {
	Version    int      `json:"version"`
	Features   []string `json:"features,omitempty"`
	Checkpoint struct {
		Stack  string `json:"stack"`
		Latest object `json:"latest"`
	} `json:"checkpoint"`
}

// owner is a case or a provider instance, as ownerOf gives them.
type owner struct{ index, host int }

func ownerOfURN(urn string) owner {
	index, host := ownerOf(urn)
	return owner{index, host}
}

// owners lists the run's providers before its cases, as the state must.
func owners(run trace.Run) (list []owner) {
	for _, host := range slices.Sorted(maps.Keys(run.Hosts())) {
		list = append(list, owner{-1, host})
	}
	for _, a := range run.Actors {
		list = append(list, owner{a.Index, -1})
	}
	return list
}

// Export returns the state of the run's actors.
func (s *Side) Export(run trace.Run) ([]byte, error) {
	resources := []json.RawMessage{}
	for _, o := range owners(run) {
		resources = append(resources, s.stored[o]...)
	}
	encoded, err := json.Marshal(resources)
	if err != nil || s.checkpoint.Checkpoint.Latest == nil {
		return nil, err
	}
	s.checkpoint.Checkpoint.Latest["resources"] = encoded
	return json.Marshal(s.checkpoint)
}

// Import takes what Export gave for the state of the run's actors.
func (s *Side) Import(run trace.Run, state []byte) error {
	var file checkpoint
	if err := json.Unmarshal(state, &file); err != nil {
		return err
	}
	if file.Checkpoint.Stack == "" {
		return errors.New("it names no stack")
	}
	var resources []json.RawMessage
	if listed := file.Checkpoint.Latest["resources"]; listed != nil {
		if err := json.Unmarshal(listed, &resources); err != nil {
			return err
		}
	}
	file.Features = slices.Compact(slices.Sorted(slices.Values(append(file.Features, s.checkpoint.Features...))))
	file.Version = max(file.Version, s.checkpoint.Version)
	s.checkpoint = file
	for _, o := range owners(run) {
		delete(s.stored, o)
	}
	for _, raw := range resources {
		var r struct{ URN string }
		if err := json.Unmarshal(raw, &r); err != nil {
			return err
		}
		s.stored[ownerOfURN(r.URN)] = append(s.stored[ownerOfURN(r.URN)], raw)
	}
	return nil
}

func (s *Side) writeState(run trace.Run) error {
	state, err := s.Export(run)
	if state == nil {
		return err
	}
	return os.WriteFile(s.stack.StatePath(), state, 0o600)
}

// Keep implements trace.Side.
func (s *Side) Keep(run trace.Run) error {
	state, err := os.ReadFile(s.stack.StatePath())
	if err != nil {
		return err
	}
	return s.Import(run, state)
}

// narrowPlan takes the cases whose preview failed out of the saved plan.
func (s *Side) narrowPlan(run trace.Run) error {
	data, err := os.ReadFile(s.planPath())
	if err != nil {
		return err
	}
	var plan, resources object
	if err := json.Unmarshal(data, &plan); err != nil {
		return err
	}
	if err := json.Unmarshal(plan["resourcePlans"], &resources); err != nil {
		return err
	}
	keep := owners(run)
	maps.DeleteFunc(resources, func(urn string, _ json.RawMessage) bool { return !slices.Contains(keep, ownerOfURN(urn)) })
	if plan["resourcePlans"], err = json.Marshal(resources); err != nil {
		return err
	}
	if data, err = json.Marshal(plan); err != nil {
		return err
	}
	return os.WriteFile(s.planPath(), data, 0o600)
}
