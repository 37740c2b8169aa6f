package pkgschema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// schemaSpelling corrects the names that Pulumi would pass over in silence.
var schemaSpelling = map[string]string{
	"dotnet": "csharp", "golang": "go", "javascript": "nodejs", "node": "nodejs", "typescript": "nodejs",
}

// goImportPath has the major version from 2 on, which Go requires of a published module. With no repository the SDK
// is a folder in a user's project, whose imports should outlast an upgrade.
func goImportPath(name string, info Info) string {
	module := "example.com/pulumi-" + name + "/sdk"
	if repository := repositoryPath(info.Repository); repository != "" {
		module = repository + "/sdk"
		if release, err := version.NewSemver(info.Version); err == nil && release.Segments()[0] > 1 {
			module += fmt.Sprintf("/v%d", release.Segments()[0])
		}
	}
	return module + "/go/" + goName(name)
}

// languageSettings lays the author's settings over those that the lock carries, and both over the defaults.
func languageSettings(name string, carried shape.Language, info Info) (map[string]json.RawMessage, error) {
	importPath, _ := json.Marshal(goImportPath(name, info)) // strings always encode
	languages := map[string]json.RawMessage{
		"csharp": []byte(`{"respectSchemaVersion": true}`),
		"nodejs": []byte(`{"respectSchemaVersion": true}`),
		"python": []byte(`{"pyproject": {"enabled": true}, "respectSchemaVersion": true}`),
		"go": fmt.Appendf(nil, `{"generateExtraInputTypes": true, "generateResourceContainerTypes": true,
			"importBasePath": %s, "respectSchemaVersion": true}`, importPath),
	}
	for language, over := range carried {
		settings := map[string]json.RawMessage{}
		_ = json.Unmarshal(languages[language], &settings) // most languages have no defaults
		maps.Copy(settings, over)
		languages[language], _ = json.Marshal(settings) // the lock's reader has checked each
	}
	for _, language := range slices.Sorted(maps.Keys(info.Language)) {
		lower := strings.ToLower(language)
		if right := cmp.Or(schemaSpelling[lower], lower); right != language {
			return nil, fmt.Errorf("the package's About.Language has %q, which Pulumi spells %q", language, right)
		}
		var settings map[string]json.RawMessage
		_ = json.Unmarshal(languages[language], &settings) // most languages have no defaults
		if err := json.Unmarshal(info.Language[language], &settings); err != nil || settings == nil {
			return nil, fmt.Errorf("the package's About.Language[%q] must be a JSON object, not `%s`", language, info.Language[language])
		}
		languages[language], _ = json.Marshal(settings) // it has just been decoded
	}
	return languages, nil
}
