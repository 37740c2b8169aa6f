package upstreamdocs

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// Docs holds descriptions by type and attribute path, where a type's own has the empty path. It also holds each
// converted example, by a digest of its HCL and by language.
type Docs map[string]map[string]string

const (
	providerKey = "provider"
	// A file with no format is of the first, which has only what the upstream's schemas left undescribed.
	formatKey, format = "format", "2"
)

func keyOf(kind shape.Kind, typeName string) string {
	if typeName == "" {
		return providerKey
	}
	return kind.String() + " " + typeName
}

func exampleKey(hcl string) string { return fmt.Sprintf("example %.8x", sha256.Sum256([]byte(hcl))) }

// Parse reads what Encode wrote. Blank text gives nil.
func Parse(text string) (Docs, error) {
	var docs Docs
	if text = strings.TrimSpace(strings.TrimPrefix(text, "\ufeff")); text == "" {
		return docs, nil
	}
	if err := json.Unmarshal([]byte(text), &docs); err != nil {
		return nil, fmt.Errorf("not the JSON, in UTF-8, that the docs command writes: %w", err)
	}
	if version := docs.version(); version != "" && version != format {
		return nil, fmt.Errorf("it has format %q, which a later planbridge wrote; run the docs command again", version)
	}
	return docs, nil
}

func (d Docs) version() string { return d[formatKey]["version"] }

// Encode returns the file to embed.
func (d Docs) Encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	err := encoder.Encode(d)
	return text.Bytes(), err
}

// describe returns the upstream's words for a type or a field.
func (d Docs) describe(key, path string, schema *tfschema.Node) string {
	if text := d[key][path]; text != "" && (schema.Description == "" || d.version() != "") {
		return text
	}
	return schema.Description
}
