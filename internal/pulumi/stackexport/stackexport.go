// Package stackexport reads what `pulumi stack export --show-secrets` prints.
package stackexport

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

const exportCommand = "`pulumi stack export --show-secrets`"

// Deployment is a stack's state.
type Deployment struct {
	// Resources come after their providers and their dependencies.
	Resources []*Record
	// Interrupted are the operations that the engine began and never saw end.
	Interrupted []struct{ Resource Record } `json:"pending_operations"`
}

// Record is a resource as an export holds it.
type Record struct {
	URN, ID, Type, Provider, Parent string
	Inputs, Outputs                 *structpb.Struct
	IgnoreChanges, ReplaceOnChanges []string
	InitErrors, Dependencies        []string
	Custom, Delete, External        bool
	Taint, PendingReplacement       bool
}

// Name returns the resource's name in the program.
func (r *Record) Name() string { return cmp.Or(prop.ParseURN(r.URN).Name, r.URN) }

// Reference returns what the resources of a provider have as their Provider.
func (r *Record) Reference() string { return r.URN + "::" + r.ID }

// OpenSecrets rewrites the record's secrets as the engine sends them to a provider.
func (r *Record) OpenSecrets() error {
	if err := cmp.Or(openSecrets(structpb.NewStructValue(r.Inputs)), openSecrets(structpb.NewStructValue(r.Outputs))); err != nil {
		return fmt.Errorf("%s %q: %w", r.Type, r.Name(), err)
	}
	return nil
}

// Read reads an export.
func Read(in io.Reader) (*Deployment, error) {
	// Windows PowerShell saves a command's output as UTF-16.
	text, err := io.ReadAll(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	deployment, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("this is not the output of %s: %w", exportCommand, err)
	}
	return deployment, nil
}

// parse words JSON's errors itself, since they quote the text.
func parse(text []byte) (*Deployment, error) {
	var export struct {
		Version                int
		Deployment, Checkpoint json.RawMessage
	}
	var deployment Deployment // a new stack has null
	err := json.Unmarshal(text, &export)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case strings.TrimSpace(string(text)) == "":
		return nil, errors.New("it is empty")
	case isSyntax && syntax.Offset >= int64(len(text)):
		return nil, errors.New("its JSON is cut short")
	case isSyntax:
		return nil, fmt.Errorf("line %d is not JSON", 1+strings.Count(string(text[:syntax.Offset]), "\n"))
	case export.Checkpoint != nil:
		return nil, errors.New("it is a backend's own file")
	case export.Deployment == nil:
		return nil, errors.New(`it has no "deployment"`)
	case err != nil || json.Unmarshal(export.Deployment, &deployment) != nil || slices.Contains(deployment.Resources, nil):
		return nil, errors.New("a resource in it is malformed")
	case export.Version != 3 && export.Version != 4:
		return nil, fmt.Errorf("its format has version %d, and 3 and 4 are known", export.Version)
	}
	return &deployment, nil
}

// openSecrets rewrites an export's secrets, in place, as the engine sends them to a provider.
func openSecrets(v *structpb.Value) error {
	if _, secret := prop.Reveal(v); secret {
		if prop.Get(v, "ciphertext") != nil {
			return errors.New("its secrets are encrypted; export the stack with " + exportCommand)
		}
		content := &structpb.Value{}
		if content.UnmarshalJSON([]byte(prop.Get(v, "plaintext").GetStringValue())) != nil {
			return errors.New("one of its secrets is damaged")
		}
		if err := openSecrets(content); err != nil {
			return err
		}
		v.Kind = prop.Secret(content).GetKind()
		return nil
	}
	for _, field := range v.GetStructValue().GetFields() {
		if err := openSecrets(field); err != nil {
			return err
		}
	}
	for _, elem := range v.GetListValue().GetValues() {
		if err := openSecrets(elem); err != nil {
			return err
		}
	}
	return nil
}
