package tfside

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/planbridge/planbridge/crosstest/internal/trace"
)

const stateName = "terraform.tfstate"

type stateFile struct {
	Version   int               `json:"version"`
	Serial    int               `json:"serial"`
	Lineage   string            `json:"lineage"`
	Resources []json.RawMessage `json:"resources"`
}

type storedResource struct {
	Type, Name string
	raw        json.RawMessage
}

func (s *Side) stateFile(run trace.Run) ([]byte, error) {
	state := stateFile{Version: 4, Serial: 1, Lineage: "crosstest"}
	for _, a := range run.Actors {
		for _, r := range s.stored[a.Index] {
			state.Resources = append(state.Resources, r.raw)
		}
	}
	return json.Marshal(state)
}

// Keep shares the state file out among the run's actors.
func (s *Side) Keep(run trace.Run) error {
	data, err := os.ReadFile(filepath.Join(s.dir, stateName))
	if err != nil {
		return err
	}
	var state stateFile
	if err := json.Unmarshal(data, &state); err != nil {
		return err
	}
	for _, a := range run.Actors {
		delete(s.stored, a.Index)
	}
	for _, raw := range state.Resources {
		r := storedResource{raw: raw}
		if err := json.Unmarshal(raw, &r); err != nil {
			return err
		}
		owner := number(caseMention, r.Type+"."+r.Name)
		s.stored[owner] = append(s.stored[owner], r)
	}
	return nil
}

func (s *Side) forgetLateValues(a *trace.Actor) {
	s.stored[a.Index] = slices.DeleteFunc(s.stored[a.Index], func(r storedResource) bool { return r.Type == "terraform_data" })
}
