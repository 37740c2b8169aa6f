// Package state stores a Terraform object in Pulumi's outputs, and rebuilds it exactly.
//
// Values live once, in the visible outputs. One hidden output, the envelope, records what their
// spelling cannot give back. docs/state.md describes the format.
package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/prop"
)

// Key is the envelope's output. The engine displays no output that starts with two underscores.
const Key = "__planbridge"

const envelopeVersion = 1

// envelope is readable in a stack file but for its last part. The engine can make an output secret
// without telling the provider, so the readable part never holds a value or a map key.
type envelope struct {
	typeName string
	version  int64
	tainted  bool
	layout   map[string]*layout
	// bookkeeping is private data that holds only timeouts and a version.
	bookkeeping string
	secret      secretPart
}

// secretPart is stored only when something in it is set. Its maps are keyed by the path of an output.
type secretPart struct {
	Private         []byte          `json:"private,omitempty"`
	Identity        json.RawMessage `json:"identity,omitempty"`
	IdentityVersion int64           `json:"identityVersion,omitempty"`
	// Numbers are those that a float64 cannot hold.
	Numbers map[string]json.RawMessage `json:"numbers,omitempty"`
	// Overflow holds the elements after the first of a flattened list.
	Overflow map[string]json.RawMessage `json:"overflow,omitempty"`
	// Types are those of dynamic values, where the value does not imply its own.
	Types map[string]json.RawMessage `json:"types,omitempty"`
}

func (s *secretPart) patchesValues() bool { return len(s.Numbers)+len(s.Overflow)+len(s.Types) > 0 }

// toProperty drops the errors of json.Marshal, which has none for these types.
func (e *envelope) toProperty() *structpb.Value {
	fields := prop.Fields{"v": structpb.NewNumberValue(envelopeVersion), "type": structpb.NewStringValue(e.typeName)}
	if e.version != 0 {
		fields["schema"] = structpb.NewNumberValue(float64(e.version))
	}
	if e.tainted {
		fields["tainted"] = structpb.NewBoolValue(true)
	}
	if e.bookkeeping != "" {
		fields["private"] = structpb.NewStringValue(e.bookkeeping)
	}
	if len(e.layout) > 0 {
		text, _ := json.Marshal(e.layout)
		fields["layout"] = structpb.NewStringValue(string(text))
	}
	if s := &e.secret; len(s.Private)+len(s.Identity) > 0 || s.patchesValues() {
		text, _ := json.Marshal(s)
		fields["secret"] = prop.Secret(structpb.NewStringValue(string(text)))
	}
	return prop.Object(fields)
}

func damaged(part string) error {
	return fmt.Errorf("the stored output %s is damaged (%s); restore it from the stack's history, "+
		"or remove the resource from state and import it", Key, part)
}

func parseEnvelope(v *structpb.Value) (*envelope, error) {
	get := func(key string) *structpb.Value { return prop.Plain(prop.Get(prop.Plain(v), key)) }
	switch version := get("v").GetNumberValue(); {
	case version > envelopeVersion:
		return nil, fmt.Errorf("the state was written by a newer provider, with envelope version %v, and this one "+
			"knows versions up to %d; use that provider version or a later one", version, envelopeVersion)
	case version != envelopeVersion:
		return nil, damaged("it has no version")
	}
	e := &envelope{
		typeName:    get("type").GetStringValue(),
		tainted:     get("tainted").GetBoolValue(),
		bookkeeping: get("private").GetStringValue(),
		layout:      map[string]*layout{},
	}
	if e.typeName == "" {
		return nil, damaged("it has no type")
	}
	if schema := get("schema"); schema != nil {
		version := schema.GetNumberValue()
		if version < 1 || version > math.MaxInt32 || version != math.Trunc(version) {
			return nil, damaged("schema")
		}
		e.version = int64(version)
	}
	return e, errors.Join(parsePart(get("layout"), "layout", &e.layout), parsePart(get("secret"), "secret", &e.secret))
}

func parsePart[T any](v *structpb.Value, name string, into *T) error {
	// The JSON error is dropped because it can quote the secret part.
	if v != nil && json.Unmarshal([]byte(v.GetStringValue()), into) != nil {
		return damaged(name)
	}
	return nil
}
