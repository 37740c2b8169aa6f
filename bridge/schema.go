package bridge

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// About is what the package schema says of the package. Every field may be empty.
type About struct {
	DisplayName, Description, Publisher string
	Keywords                            []string
	Homepage, LogoURL                   string
	// Repository is the URL of the provider's source. The Go SDK's import path is made from it.
	Repository string
	// License is an SPDX expression, and Attribution credits the upstream provider.
	License, Attribution string
	// PluginDownloadURL is where Pulumi fetches the plugin for a program that uses a generated SDK.
	PluginDownloadURL string
	// Namespace is the publisher's, in lower case, such as "acme". SDKs take their default package names from it.
	Namespace string
	// ConfigurationDocsURL is the page on installing and configuring the provider.
	ConfigurationDocsURL string
	// ValidateCredentialsOnNew lets `pulumi new` configure the provider, to try the user's credentials.
	ValidateCredentialsOnNew bool
	// Language holds the settings of Pulumi's SDK generators, as a JSON object for each language:
	// "nodejs" to {"packageName": "@acme/pet"}. Each setting is laid over planbridge's default.
	Language map[string]json.RawMessage
}

// GetSchema returns the package schema.
func (s *server) GetSchema(ctx context.Context, _ *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	return handle(ctx, s, "", "package "+s.pkg.Name, func(*call) (*pulumirpc.GetSchemaResponse, error) {
		schema, err := s.schema(s.pkg.Docs, upstreamdocs.References)
		return &pulumirpc.GetSchemaResponse{Schema: string(schema)}, err
	})
}

func (s *server) schema(docsFile string, spelling upstreamdocs.Spelling) ([]byte, error) {
	shapes, err := s.wholePackage()
	if err != nil {
		return nil, err
	}
	docs, err := upstreamdocs.Parse(docsFile)
	if err != nil {
		return nil, fmt.Errorf("the package's Docs: %w", err)
	}
	return s.schemaWith(shapes, docs.Describer(s.docsOptions(shapes), spelling))
}

// schemaOf returns the schema with only the descriptions that the upstream's own has.
func (s *server) schemaOf(shapes *shape.Package) ([]byte, error) { return s.schemaWith(shapes, nil) }

func (s *server) schemaWith(shapes *shape.Package, docs pkgschema.Docs) ([]byte, error) {
	a := s.pkg.About
	return pkgschema.Generate(shapes, pkgschema.Info{
		Version: s.pkg.Version, Docs: docs, Warn: s.warnOfNames,
		DisplayName: a.DisplayName, Description: a.Description, Publisher: a.Publisher, Keywords: a.Keywords,
		Homepage: a.Homepage, LogoURL: a.LogoURL, Repository: a.Repository, License: a.License, Attribution: a.Attribution,
		PluginDownloadURL: a.PluginDownloadURL, Language: a.Language,
		Namespace: a.Namespace, ConfigurationDocsURL: a.ConfigurationDocsURL, ValidateCredentialsOnNew: a.ValidateCredentialsOnNew,
	})
}

func (s *server) warnOfNames(warning string) {
	s.log.Say(pulumirpc.LogSeverity_WARNING, "", warning)
	s.log.Flush() // a generator may fail next, and the engine end with it
}

// spellings has the languages whose SDK generators would print a reference to a name as it stands.
var spellings = map[string]upstreamdocs.Spelling{
	"": upstreamdocs.References, "csharp": upstreamdocs.CSharp, "dotnet": upstreamdocs.CSharp, "java": upstreamdocs.AsInSchema,
}

func defineSchema(flags *flag.FlagSet) action {
	file := flags.String("docs", "", "take the descriptions from this `file`, in place of the embedded ones")
	language := flags.String("for", "", "spell the names in descriptions for one SDK: csharp or java")
	return func(s *server, _ []string, out io.Writer) error {
		spelling, known := spellings[*language]
		if !known {
			return usageError{fmt.Errorf("--for takes csharp or java, not %q; the other SDKs need none", *language)}
		}
		docs := s.pkg.Docs
		if *file != "" {
			saved, err := os.ReadFile(*file)
			if err != nil {
				return err
			}
			docs = string(saved)
		}
		schema, err := s.schema(docs, spelling)
		if err != nil {
			return err
		}
		var indented bytes.Buffer
		if err := json.Indent(&indented, schema, "", "  "); err != nil {
			return err
		}
		_, err = fmt.Fprintln(out, &indented)
		return err
	}
}
