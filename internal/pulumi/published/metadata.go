package published

import (
	"fmt"
	"maps"
)

// MetadataFile is where pulumi-terraform-bridge keeps, beside a schema, the Terraform names that the schema lacks.
const MetadataFile = "bridge-metadata.json"

// hints are Terraform's names, as far as the metadata has them.
type hints struct {
	// types are by token.
	types map[string]string
	// attributes are by the token of a member or an object type, and then by property.
	attributes map[string]map[string]string
}

// AddMetadata lets the content of a MetadataFile decide what spelling alone would have to guess.
func (s *Schema) AddMetadata(metadataJSON []byte) error {
	type history map[string]struct{ Current string }
	var metadata struct {
		AutoAliasing struct{ Resources, DataSources history } `json:"auto-aliasing"`
		Renames      struct {
			Resources, Functions    map[string]string
			RenamedProperties       map[string]map[string]string
			RenamedConfigProperties map[string]string
		}
	}
	if err := decode(metadataJSON, &metadata); err != nil {
		return fmt.Errorf("not the JSON of pulumi-terraform-bridge's metadata: %w", err)
	}
	renames := metadata.Renames
	s.hints = hints{types: map[string]string{}, attributes: map[string]map[string]string{ProviderToken: renames.RenamedConfigProperties}}
	maps.Copy(s.hints.attributes, renames.RenamedProperties)
	maps.Copy(s.hints.types, renames.Resources)
	maps.Copy(s.hints.types, renames.Functions)
	// That bridge has stopped writing its renames, so these are the newer.
	for _, types := range []history{metadata.AutoAliasing.Resources, metadata.AutoAliasing.DataSources} {
		for name, tokens := range types {
			s.hints.types[tokens.Current] = name
		}
	}
	return nil
}
