package binary

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/binary/internal/wire"
	"github.com/planbridge/planbridge/prc/internal/protoschema"
)

// answers are a provider's replies to the two schema calls, undecoded.
type answers struct {
	protocol           wire.Protocol
	schema, identities []byte
}

// loadSchemas returns those of the executable at path, from the cache if they are there.
func loadSchemas(c *client, path string) (*schemas, error) {
	entry := cacheEntryFor(path)
	if cached, ok := readAnswers(entry); ok {
		if s, err := index(cached); err == nil {
			c.wantsSchemaCall = s.Capabilities() == nil || !s.Capabilities().GetProviderSchemaOptional
			return s, nil
		}
	}
	fetched, err := fetchAnswers(c, path)
	if err != nil {
		return nil, err
	}
	s, err := index(fetched)
	if err != nil {
		return nil, fmt.Errorf("the schema of %s: %w", path, err)
	}
	if entry == cacheEntryFor(path) { // else the executable was replaced meanwhile
		writeAnswers(entry, fetched)
	}
	return s, nil
}

func fetchAnswers(c *client, name string) (answers, error) {
	process, err := c.connect()
	if err != nil {
		return answers{}, err
	}
	fetched := answers{protocol: process.protocol}
	if fetched.schema, err = fetchBytes(process, "GetProviderSchema"); err == nil {
		fetched.identities, err = fetchBytes(process, "GetResourceIdentitySchemas")
		if status.Code(err) == codes.Unimplemented { // older than identities
			err = nil
		}
	}
	if err != nil {
		return answers{}, fmt.Errorf("asking %s for its schema: %w", name, err)
	}
	return fetched, nil
}

// schemas is a protoschema.Source that decodes one type at a time.
type schemas struct {
	// rest is the schema answer without its types.
	rest       *tfprotov6.GetProviderSchemaResponse
	names      [seam.ModeCount][]string
	types      []map[string][]byte
	identities map[string][]byte

	typeMessage, actionMessage, identityMessage protoreflect.MessageDescriptor
}

func index(a answers) (*schemas, error) {
	s := &schemas{}
	method, err := a.protocol.Method("GetProviderSchema")
	if err != nil {
		return nil, err
	}
	s.typeMessage = method.Response.Fields().ByName("provider").Message()
	s.actionMessage = method.Response.Fields().ByName("action_schemas").MapValue().Message()
	s.types, s.rest, err = split[tfprotov6.GetProviderSchemaResponse](method, a.schema, // in the order of seam's modes
		"resource_schemas", "data_source_schemas", "ephemeral_resource_schemas", "action_schemas", "list_resource_schemas")
	if err != nil {
		return nil, err
	}
	for mode, types := range s.types {
		s.names[mode] = slices.Sorted(maps.Keys(types))
	}

	if method, err = a.protocol.Method("GetResourceIdentitySchemas"); err != nil {
		return nil, err
	}
	s.identityMessage = method.Response.Fields().ByName("identity_schemas").MapValue().Message()
	identities, rest, err := split[tfprotov6.GetResourceIdentitySchemasResponse](method, a.identities, "identity_schemas")
	if err != nil {
		return nil, err
	}
	s.identities = identities[0]
	return s, protoschema.Failure(slices.Concat(s.rest.Diagnostics, rest.Diagnostics))
}

func split[Response any](method wire.Method, answer []byte, names ...protoreflect.Name) ([]map[string][]byte, *Response, error) {
	entries, rest, err := wire.Split(method.Response, answer, names...)
	if err != nil {
		return nil, nil, err
	}
	decoded, err := wire.Unmarshal[Response](method.Response, rest)
	return entries, decoded, err
}

func (s *schemas) Names(mode seam.Mode) []string        { return s.names[mode] }
func (s *schemas) Provider() (*tfprotov6.Schema, error) { return s.rest.Provider, nil }

func (s *schemas) Signatures() (map[string]*tfprotov6.Function, error) { return s.rest.Functions, nil }

func (s *schemas) Capabilities() *tfprotov6.ServerCapabilities { return s.rest.ServerCapabilities }

func (s *schemas) Type(mode seam.Mode, typeName string) (*tfprotov6.Schema, error) {
	if mode != seam.Action {
		return wire.Unmarshal[tfprotov6.Schema](s.typeMessage, s.types[mode][typeName])
	}
	action, err := wire.Unmarshal[tfprotov6.ActionSchema](s.actionMessage, s.types[mode][typeName])
	if err != nil {
		return nil, err
	}
	return action.Schema, nil
}

func (s *schemas) Identity(typeName string) (*tfprotov6.ResourceIdentitySchema, error) {
	data, ok := s.identities[typeName]
	if !ok {
		return nil, nil // the resource has none
	}
	return wire.Unmarshal[tfprotov6.ResourceIdentitySchema](s.identityMessage, data)
}
