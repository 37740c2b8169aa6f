package rollout

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
)

const exportCommand = "`pulumi stack export --show-secrets`"

// Stack is the part of a stack that belongs to one package.
type Stack struct {
	// providers are keyed by the reference that their resources hold.
	providers map[string]*record
	resources []*record
}

// record is a resource as an export holds it.
type record struct {
	URN, ID, Type, Provider         string
	Inputs, Outputs                 *structpb.Struct
	IgnoreChanges, ReplaceOnChanges []string
	InitErrors                      []string
	Custom, Delete, External        bool
	Taint, PendingReplacement       bool
}

func (r *record) name() string { return cmp.Or(prop.ParseURN(r.URN).Name, r.URN) }

// Read reads a stack export, and keeps the resources that a package's providers manage.
func Read(in io.Reader, pkg string) (*Stack, error) {
	// Windows PowerShell saves a command's output as UTF-16.
	text, err := io.ReadAll(transform.NewReader(in, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	records, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("this is not the output of %s: %w", exportCommand, err)
	}
	stack := &Stack{providers: map[string]*record{}}
	providerType := "pulumi:providers:" + pkg
	for _, r := range records {
		switch {
		case r.Type == providerType:
			stack.providers[r.URN+"::"+r.ID] = r
		case !r.Custom || r.External || r.Delete:
			continue // nothing plans a component, a `get`, or an object that only waits for its delete
		case stack.providers[r.Provider] != nil:
			stack.resources = append(stack.resources, r)
		case strings.HasPrefix(r.Type, pkg+":") && !strings.HasPrefix(r.Type, "pulumi:"):
			return nil, fmt.Errorf("%s %q: the export does not have its provider before it", r.Type, r.name())
		default:
			continue
		}
		for _, properties := range []*structpb.Struct{r.Inputs, r.Outputs} {
			if err := openSecrets(structpb.NewStructValue(properties)); err != nil {
				return nil, fmt.Errorf("%s %q: %w", r.Type, r.name(), err)
			}
		}
	}
	return stack, nil
}

// parse words JSON's errors itself, since they quote the text.
func parse(text []byte) ([]*record, error) {
	var export struct {
		Version    int
		Deployment *struct{ Resources []record }
		Checkpoint json.RawMessage
	}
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
	case err != nil:
		return nil, errors.New("a resource in it is malformed")
	case export.Version != 3 && export.Version != 4:
		return nil, fmt.Errorf("its format has version %d, and 3 and 4 are known", export.Version)
	}
	records := make([]*record, len(export.Deployment.Resources))
	for i := range records {
		records[i] = &export.Deployment.Resources[i]
	}
	return records, nil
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
