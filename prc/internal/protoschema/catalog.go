// Package protoschema describes a provider by its protocol schema, which is all that an executable
// or a framework provider has.
package protoschema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Source supplies protocol schemas one at a time. It is safe for concurrent use.
type Source interface {
	// Names returns the sorted type names of one mode.
	Names(mode seam.Mode) []string
	// Capabilities returns nil for a provider that is older than they are.
	Capabilities() *tfprotov6.ServerCapabilities
	// Type returns the schema of one of Names.
	Type(mode seam.Mode, typeName string) (*tfprotov6.Schema, error)
	// Identity returns nil for a resource that has none.
	Identity(typeName string) (*tfprotov6.ResourceIdentitySchema, error)
	// Provider returns the schema of the provider's settings, or nil.
	Provider() (*tfprotov6.Schema, error)
	Signatures() (map[string]*tfprotov6.Function, error)
}

// NewCatalog returns a catalog that converts each of source's schemas when it is first asked for.
func NewCatalog(source Source) seam.Catalog {
	c := &catalog{Source: source}
	c.config, c.functions = sync.OnceValues(c.convertConfig), sync.OnceValues(c.convertFunctions)
	return c
}

type catalog struct {
	Source
	config    func() (*tfschema.Node, error)
	functions func() (map[string]*tfschema.Function, error)
	converted sync.Map // typeKey to *tfschema.Resource
}

type typeKey struct {
	mode seam.Mode
	name string
}

func (c *catalog) Config() (*tfschema.Node, error)                   { return c.config() }
func (c *catalog) Functions() (map[string]*tfschema.Function, error) { return c.functions() }

func (c *catalog) Capabilities() tfprotov6.ServerCapabilities {
	return *cmp.Or(c.Source.Capabilities(), &tfprotov6.ServerCapabilities{})
}

func (c *catalog) Schema(mode seam.Mode, typeName string) (*tfschema.Resource, error) {
	converted, ok := c.converted.Load(typeKey{mode, typeName})
	if !ok {
		if _, found := slices.BinarySearch(c.Names(mode), typeName); !found {
			return nil, fmt.Errorf("the provider has no type %q", typeName)
		}
		resource, err := c.convertType(mode, typeName)
		if err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", typeName, err)
		}
		converted, _ = c.converted.LoadOrStore(typeKey{mode, typeName}, resource)
	}
	return converted.(*tfschema.Resource), nil // nothing else is stored
}

func (c *catalog) convertType(mode seam.Mode, typeName string) (*tfschema.Resource, error) {
	schema, err := c.Type(mode, typeName)
	if err != nil {
		return nil, err
	}
	if schema == nil {
		return nil, errors.New("the provider lists the type but does not describe it")
	}
	resource := &tfschema.Resource{Version: schema.Version}
	if resource.Root, err = convertBlock(schema.Block); err != nil {
		return nil, err
	}
	markSDKFields(resource.Root, mode)
	if mode != seam.Managed {
		return resource, nil
	}
	identity, err := c.Identity(typeName)
	if err != nil || identity == nil {
		return resource, err
	}
	resource.IdentityVersion = identity.Version
	resource.Identity, err = convertIdentity(identity)
	return resource, err
}

func (c *catalog) convertConfig() (*tfschema.Node, error) {
	schema, err := c.Provider()
	if err != nil {
		return nil, err
	}
	if schema == nil {
		return tfschema.NewObject(), nil
	}
	root, err := convertBlock(schema.Block)
	if err == nil {
		markEnvDependent(root)
	}
	return root, err
}

// markEnvDependent marks every setting that SDKv2 could have declared. The protocol does not say which have a DefaultFunc.
func markEnvDependent(block *tfschema.Node) {
	for _, field := range block.Fields {
		if field.IsBlock() {
			markEnvDependent(cmp.Or(field.Elem, field))
		} else {
			field.EnvDependent = field.Form == tfschema.Attribute
		}
	}
}

func (c *catalog) convertFunctions() (map[string]*tfschema.Function, error) {
	signatures, err := c.Signatures()
	if err != nil {
		return nil, err
	}
	functions := make(map[string]*tfschema.Function, len(signatures))
	for name, signature := range signatures {
		if functions[name], err = convertFunction(signature); err != nil {
			return nil, fmt.Errorf("the signature of %s: %w", name, err)
		}
	}
	return functions, nil
}

// Failure returns the errors among the diagnostics of a schema call, or nil.
func Failure(diagnostics []*tfprotov6.Diagnostic) error {
	var failures []error
	for _, d := range diagnostics {
		if d != nil && d.Severity == tfprotov6.DiagnosticSeverityError {
			failures = append(failures, errors.New(strings.TrimSuffix(d.Summary+": "+d.Detail, ": ")))
		}
	}
	return errors.Join(failures...)
}
