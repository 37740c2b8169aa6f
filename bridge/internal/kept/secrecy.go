package kept

import (
	"encoding/json"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/tf/statefile"
)

// Generated code drops the mark of a secret list or map, and Pulumi has no marks inside a secret. So an input that
// Terraform's configuration made sensitive has an entry with Terraform's own paths. For as long as its value stays,
// the input keeps its stored marks, and the way back gives those paths.
const secrecyPrefix = "secrecy:"

// HoldSecrecy adds such an entry.
func HoldSecrecy(inputs *structpb.Struct, property string, paths []statefile.Path) {
	if inputs.GetFields()[Key] == nil {
		inputs.Fields[Key] = prop.Object(prop.Fields{})
	}
	text, _ := json.Marshal(paths) // they were JSON
	tableOf(inputs.GetFields())[secrecyPrefix+property] = prop.Secret(structpb.NewStringValue(string(text)))
}

// Secrecy returns the paths that are held for an input.
func Secrecy(inputs *structpb.Struct, property string) (paths []statefile.Path, held bool) {
	text := prop.Plain(tableOf(inputs.GetFields())[secrecyPrefix+property]).GetStringValue()
	held = text != "" && json.Unmarshal([]byte(text), &paths) == nil
	return paths, held
}

func (f *filler) keepSecrecy(filled, olds prop.Fields) {
	for key, entry := range f.table {
		if name, is := strings.CutPrefix(key, secrecyPrefix); is && sameContent(filled[name], olds[name]) {
			if f.used[key] = entry; olds[name] != nil {
				filled[name] = olds[name]
			}
		}
	}
}
