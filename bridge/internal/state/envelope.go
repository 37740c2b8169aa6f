package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

// Key is the envelope's output. The engine displays no output that starts with two underscores.
const Key = "__planbridge"

// The envelope's versions. The second is written only where a reader of the first would misread the outputs.
const (
	plainVersion     = 1
	oversizedVersion = 2
)

// envelope is readable in a stack file but for its last part. The engine can make an output secret
// without telling the provider, so the readable part never holds a value or a map key.
type envelope struct {
	typeName string
	version  int64
	tainted  bool
	layout   map[string]*layout
	// oversized says that a value is folded or packed.
	oversized bool
	sealed    bool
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
	// Packed holds the attributes that cannot be outputs, by their Terraform names.
	Packed map[string]packedValue `json:"packed,omitempty"`
}

func (s *secretPart) patchesValues() bool {
	return len(s.Numbers)+len(s.Overflow)+len(s.Types)+len(s.Packed) > 0
}

// toProperty drops the errors of json.Marshal, which has none for these types.
func (e *envelope) toProperty() *structpb.Value {
	version := float64(plainVersion)
	if e.oversized {
		version = oversizedVersion
	}
	fields := prop.Fields{"v": structpb.NewNumberValue(version), "type": structpb.NewStringValue(e.typeName)}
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
	format := get("v").GetNumberValue()
	switch {
	case format > oversizedVersion:
		return nil, fmt.Errorf("the state was written by a newer provider, with envelope version %v, and this one "+
			"knows versions up to %d; use that provider version or a later one", format, oversizedVersion)
	case format != plainVersion && format != oversizedVersion:
		return nil, damaged("it has no version")
	}
	e := &envelope{
		typeName:    get("type").GetStringValue(),
		tainted:     get("tainted").GetBoolValue(),
		bookkeeping: get("private").GetStringValue(),
		layout:      map[string]*layout{},
		oversized:   format == oversizedVersion,
		sealed:      get(sealKey) != nil,
	}
	_, taintIsBool := get("tainted").GetKind().(*structpb.Value_BoolValue)
	switch {
	case e.typeName == "":
		return nil, damaged("it has no type")
	case get("tainted") != nil && !taintIsBool:
		return nil, damaged("tainted")
	case get("private") != nil && !isPrivateData(e.bookkeeping):
		return nil, damaged("private")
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

func isPrivateData(text string) bool {
	return text == "null" || strings.HasPrefix(text, "{") && json.Valid([]byte(text))
}

// IsEmpty reports whether there are no outputs but hidden ones.
func IsEmpty(outputs *structpb.Struct) bool {
	for name := range outputs.GetFields() {
		if !strings.HasPrefix(name, "__") {
			return false
		}
	}
	return true
}

func parsePart[T any](v *structpb.Value, name string, into *T) error {
	// The JSON error is dropped because it can quote the secret part.
	if v != nil && json.Unmarshal([]byte(v.GetStringValue()), into) != nil {
		return damaged(name)
	}
	return nil
}
