package pulumicli

import (
	"encoding/json"
	"os"
)

// A State is a stack's stored state.
type State struct {
	// JSON is the whole text, for searching.
	JSON string
	// Resources are keyed by name, default providers included.
	Resources map[string]Resource
	// Outputs are the program's outputs.
	Outputs map[string]any
	// Pending are the operations that were interrupted.
	Pending []Operation
}

// A Resource is one resource's record.
type Resource struct {
	URN             URN
	Type, ID        string
	Inputs, Outputs map[string]any
	InitErrors      []string
	// Delete is set on a replaced object that is still to be deleted.
	Delete bool
}

// An Operation is one that the engine began and never saw end.
type Operation struct {
	Type     string
	Resource Resource
}

type deployment struct {
	Resources []Resource
	Pending   []Operation `json:"pending_operations"`
}

// StatePath is the backend's file for the stack. An edit takes effect at the next command.
func (s *Stack) StatePath() string { return s.backendPath("stacks", s.project, StackName+".json") }

// State reads the state as it is stored, with secrets encrypted. It runs no command.
func (s *Stack) State() (State, error) {
	text, err := os.ReadFile(s.StatePath())
	if err != nil {
		return State{}, err
	}
	var file struct{ Checkpoint struct{ Latest deployment } }
	err = json.Unmarshal(text, &file)
	return file.Checkpoint.Latest.state(string(text)), err
}

// StateWithSecrets exports the state with its secrets readable; see Secret.
func (s *Stack) StateWithSecrets() (State, error) {
	r, err := s.Run("stack", "export", "--show-secrets")
	if err != nil {
		return State{}, err
	}
	var export struct{ Deployment deployment }
	err = json.Unmarshal([]byte(r.Stdout), &export)
	return export.Deployment.state(r.Stdout), err
}

func (d deployment) state(text string) State {
	state := State{JSON: text, Resources: map[string]Resource{}, Pending: d.Pending}
	for _, r := range d.Resources {
		if r.Type == "pulumi:pulumi:Stack" {
			state.Outputs = r.Outputs
		} else if _, taken := state.Resources[r.URN.Name()]; !taken || !r.Delete {
			state.Resources[r.URN.Name()] = r
		}
	}
	return state
}

// Secret reports whether a value from a State is a secret. For one from
// StateWithSecrets it also returns the value inside.
func Secret(value any) (inside any, ok bool) {
	const signatureKey, secretSignature = "4dabf18193072939515e22adb298388d", "1b47061264138c4ac30d75fd1eb44270"
	object, _ := value.(map[string]any)
	if object[signatureKey] != secretSignature {
		return nil, false
	}
	plaintext, _ := object["plaintext"].(string)
	_ = json.Unmarshal([]byte(plaintext), &inside) // stays nil while encrypted
	return inside, true
}
