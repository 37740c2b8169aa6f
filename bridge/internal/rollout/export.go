package rollout

import (
	"fmt"
	"io"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/stackexport"
)

// Stack is the part of a stack that belongs to one package.
type Stack struct {
	// providers are keyed by the reference that their resources hold.
	providers map[string]*stackexport.Record
	resources []*stackexport.Record
}

// Read reads a stack export, and keeps the resources that a package's providers manage.
func Read(in io.Reader, pkg string) (*Stack, error) {
	deployment, err := stackexport.Read(in)
	if err != nil {
		return nil, err
	}
	stack := &Stack{providers: map[string]*stackexport.Record{}}
	providerType := "pulumi:providers:" + pkg
	for _, r := range deployment.Resources {
		switch {
		case r.Type == providerType:
			stack.providers[r.Reference()] = r
		case !r.Custom || r.External || r.Delete:
			continue // nothing plans a component, a `get`, or an object that only waits for its delete
		case stack.providers[r.Provider] != nil:
			stack.resources = append(stack.resources, r)
		case strings.HasPrefix(r.Type, pkg+":") && !strings.HasPrefix(r.Type, "pulumi:"):
			return nil, fmt.Errorf("%s %q: the export does not have its provider before it", r.Type, r.Name())
		default:
			continue
		}
		if err := r.OpenSecrets(); err != nil {
			return nil, err
		}
	}
	return stack, nil
}
