// Package pkgschema writes the Pulumi package schema, from which Pulumi checks programs and generates SDKs.
package pkgschema

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/planbridge/planbridge/internal/pulumi/sdknames"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// Info is what a schema says beyond the provider's types. Every field may be empty.
type Info struct {
	Version           string   `json:"version,omitempty"`
	DisplayName       string   `json:"displayName,omitempty"`
	Description       string   `json:"description,omitempty"`
	Keywords          []string `json:"keywords,omitempty"`
	Homepage          string   `json:"homepage,omitempty"`
	License           string   `json:"license,omitempty"`
	Attribution       string   `json:"attribution,omitempty"`
	Repository        string   `json:"repository,omitempty"`
	Publisher         string   `json:"publisher,omitempty"`
	LogoURL           string   `json:"logoUrl,omitempty"`
	PluginDownloadURL string   `json:"pluginDownloadURL,omitempty"`

	Namespace                string `json:"namespace,omitempty"`
	ConfigurationDocsURL     string `json:"configurationDocsUrl,omitempty"`
	ValidateCredentialsOnNew bool   `json:"validateCredentialsOnNew,omitempty"`

	// Language holds settings by language, which are laid over the defaults one by one.
	Language map[string]json.RawMessage `json:"language,omitempty"`
	// Warn, unless nil, is told of the names that break an SDK.
	Warn func(warning string) `json:"-"`
	// Docs, unless nil, writes every description in place of the provider's schemas.
	Docs Docs `json:"-"`

	describer Describer
}

// Docs returns the Describer of a package.
type Docs func(*surface.Package) Describer

// Describer returns the description of an object's property, or with none that of the type. What it returns goes
// into the schema as it is. The provider's settings have the empty type name.
type Describer func(kind shape.Kind, typeName string, o *surface.Object, p *surface.Property) string

// Parameterization marks a package that another plugin serves once it is given Parameter.
type Parameterization struct {
	BaseProvider struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	} `json:"baseProvider"`
	Parameter []byte `json:"parameter"`
}

// Generate returns the schema as JSON. The same package always gives the same bytes.
func Generate(p *shape.Package, info Info) ([]byte, error) {
	s, err := surface.Of(p)
	if err != nil {
		return nil, err
	}
	if info.Warn != nil {
		if warning := sdknames.Warning(s); warning != "" {
			info.Warn(warning)
		}
	}
	if info.Language, err = languageSettings(p.Rules.Name, p.Rules.CarriedLanguage(), info); err != nil {
		return nil, err
	}
	info.Description = text(info.Description)
	if info.Docs != nil {
		info.describer = info.Docs(s)
	}
	settings := describer{docs: info.describer}
	members := slices.Concat(s.Members, s.Copies)
	provider := withTerraformConfig(p.Rules.Name, settings.provider(s.Provider))

	w := newWriter()
	w.open(struct {
		Name string `json:"name"`
		Info
		Meta     map[string]string `json:"meta"`
		Config   configSpec        `json:"config"`
		Provider resourceSpec      `json:"provider"`
	}{p.Rules.Name, info, map[string]string{"moduleFormat": "(.*)(?:/[^/]*)"}, settings.config(s.Config), provider})

	queries := map[*shape.Type]*objectSpec{}
	for _, m := range s.Lists {
		queries[m.Type] = describer{kind: m.Kind}.inputs(m.Root)
	}
	w.section("resources")
	for _, m := range members {
		if m.Kind == shape.Resource {
			spec := describerOf(m, info).resource(m)
			spec.ListInputs = queries[m.List]
			w.entry(m.Token, spec)
		}
	}
	w.section("functions")
	for _, token := range provider.Methods {
		w.entry(token, terraformConfigSpec)
	}
	for _, m := range members {
		if m.Kind != shape.Resource {
			w.entry(m.Token, describerOf(m, info).function(m))
		}
	}
	w.section("types")
	w.types(settings, s.Provider, s.Config)
	for _, m := range members {
		w.types(describerOf(m, info), m.Root, resultOf(m))
	}
	for _, m := range s.Lists {
		w.types(describer{kind: m.Kind}, m.Root)
	}
	return w.close()
}

// writer encodes one entry at a time, so that a large package is never held twice.
type writer struct {
	out     bytes.Buffer
	encoder *json.Encoder
	written map[string]bool
	// end closes the open section, and separator comes before its next entry.
	end, separator string
	err            error
}

func newWriter() *writer {
	w := &writer{written: map[string]bool{}}
	w.encoder = json.NewEncoder(&w.out)
	w.encoder.SetEscapeHTML(false)
	return w
}

// encode writes a value less its last few bytes. The very last is the encoder's newline.
func (w *writer) encode(v any, less int) {
	if err := w.encoder.Encode(v); err != nil {
		w.err = errors.Join(w.err, err)
		return
	}
	w.out.Truncate(w.out.Len() - less)
}

func (w *writer) open(head any) { w.encode(head, len("}\n")) }

func (w *writer) section(name string) {
	w.out.WriteString(w.end + `,"` + name + `":{`)
	w.end, w.separator = "}", ""
}

func (w *writer) entry(token string, spec any) {
	w.out.WriteString(w.separator)
	w.separator = ","
	w.encode(token, 1)
	w.out.WriteByte(':')
	w.encode(spec, 1)
}

func (w *writer) types(d describer, roots ...*surface.Object) {
	for _, root := range roots {
		if root == nil {
			continue
		}
		for _, o := range root.Types() {
			if !w.written[o.Token] {
				w.written[o.Token] = true
				w.entry(o.Token, d.objectType(o))
			}
		}
	}
}

func (w *writer) close() ([]byte, error) {
	w.out.WriteString(w.end + "}")
	return w.out.Bytes(), w.err
}
