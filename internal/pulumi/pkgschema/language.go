package pkgschema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// schemaSpelling corrects the names that Pulumi would pass over in silence.
var schemaSpelling = map[string]string{
	"dotnet": "csharp", "golang": "go", "javascript": "nodejs", "node": "nodejs", "typescript": "nodejs",
}

// languageSettings lays the author's settings over the defaults.
func languageSettings(name string, info Info) (map[string]json.RawMessage, error) {
	importPath, _ := json.Marshal( // strings always encode
		cmp.Or(repositoryPath(info.Repository), "example.com/pulumi-"+name) + "/sdk/go/" + goName(name))
	languages := map[string]json.RawMessage{
		"csharp": []byte(`{"respectSchemaVersion": true}`),
		"nodejs": []byte(`{"respectSchemaVersion": true}`),
		"python": []byte(`{"pyproject": {"enabled": true}, "respectSchemaVersion": true}`),
		"go": fmt.Appendf(nil, `{"generateExtraInputTypes": true, "generateResourceContainerTypes": true,
			"importBasePath": %s, "respectSchemaVersion": true}`, importPath),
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
