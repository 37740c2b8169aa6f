package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/planbridge/planbridge/crosstest/internal/recording"
)

// state returns the state that the command works on. The file is that of a flag, or empty.
func (in Invocation) state(file string) (recording.State, error) {
	text, err := in.stateText(file)
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(bytes.TrimSpace(text)) == 0 {
		return recording.State{}, nil
	} else if err != nil {
		return recording.State{}, err
	}
	return parseState(text)
}

// stateText spares the default backend a run of the CLI.
func (in Invocation) stateText(file string) ([]byte, error) {
	if _, err := os.Stat(filepath.Join(in.dataDir(), "terraform.tfstate")); err == nil && file == "" {
		return in.ask("state", "pull")
	}
	selected, _ := os.ReadFile(filepath.Join(in.dataDir(), "environment"))
	if workspace := cmp.Or(in.getenv("TF_WORKSPACE"), strings.TrimSpace(string(selected)), "default"); workspace != "default" {
		file = cmp.Or(file, filepath.Join("terraform.tfstate.d", workspace, "terraform.tfstate"))
	}
	return os.ReadFile(in.path(cmp.Or(file, "terraform.tfstate")))
}

type stateFile struct {
	Version   int
	Lineage   string
	Resources []struct {
		Module, Mode, Type, Name string
		Instances                []storedInstance
	}
}

type storedInstance struct {
	Key        *ctyjson.SimpleJSONValue `json:"index_key"`
	Status     string
	Deposed    string
	Version    int64 `json:"schema_version"`
	Attributes json.RawMessage
	Private    []byte
	// Sensitive has paths, of which each step has a name or a key as its value.
	Sensitive [][]struct{ Value json.RawMessage } `json:"sensitive_attributes"`
}

func parseState(text []byte) (recording.State, error) {
	var file stateFile
	if err := json.Unmarshal(text, &file); err != nil || file.Version != 4 {
		return recording.State{}, errors.New("the state is not plain JSON of version 4")
	}
	state := recording.State{Lineage: file.Lineage}
	for _, r := range file.Resources {
		if r.Mode != "managed" || recording.BuiltIn(r.Type) {
			continue
		}
		for _, instance := range r.Instances {
			address := strings.TrimPrefix(fmt.Sprintf("%s.%s.%s", r.Module, r.Type, r.Name), ".")
			state.Objects = append(state.Objects, instance.object(address, r.Type))
		}
	}
	return state, nil
}

func (i storedInstance) object(address, typeName string) *recording.Object {
	if i.Key != nil && (i.Key.Type() == cty.String || i.Key.Type() == cty.Number) {
		address += "[" + string(hclwrite.TokensForValue(i.Key.Value).Bytes()) + "]"
	}
	o := &recording.Object{
		Address: address, Type: typeName, Deposed: i.Deposed, Tainted: i.Status == "tainted", Version: i.Version, Private: i.Private,
	}
	o.Attributes, _ = json.Marshal(i.Attributes) // only takes the spaces out
	for _, path := range i.Sensitive {
		var name string
		if len(path) > 0 && json.Unmarshal(path[0].Value, &name) == nil && !slices.Contains(o.Sensitive, name) {
			o.Sensitive = append(o.Sensitive, name)
		}
	}
	return o
}
