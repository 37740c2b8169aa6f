package translate

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	ctyjson "github.com/zclconf/go-cty/cty/json"
)

// provider makes commands of the default provider's settings where it can, since that is how most programs set them.
// Otherwise it declares a provider resource.
func (t *translator) provider(d *declaration) {
	settings := &schema.ObjectType{Token: "provider", Properties: t.pkg.Provider.InputProperties}
	skipped := []string{"alias"}
	if _, own := t.Fields["provider"]["version"]; !own {
		skipped = append(skipped, "version")
	}
	arguments := t.arguments(d.body, settings, "the provider", skipped)
	if commands, ok := t.configCommands(settings, arguments); ok && d.address == providerAddress("") {
		t.Settings = strings.ReplaceAll(commands, Nothing, "")
		return
	}
	d.token = "pulumi:providers:" + t.pkg.Name
	t.resourceBlock(d, t.completed(arguments, settings, "the provider"), nil)
}

func (t *translator) configCommands(settings *schema.ObjectType, arguments []argument) (string, bool) {
	var commands []string
	for _, a := range arguments {
		text, ok := configValue(a.text)
		if !ok {
			return "", false
		}
		command := "pulumi config set "
		if property, known := settings.Property(a.name); known && holdsSecret(property) {
			command += "--secret "
		}
		if strings.HasPrefix(text, "-") {
			command += "-- "
		}
		commands = append(commands, command+shellWord(t.pkg.Name+":"+a.name)+" "+shellWord(text))
	}
	return strings.Join(commands, "\n"), true
}

// holdsSecret reports whether a setting is secret or has a secret field, since one command sets all of it.
func holdsSecret(property *schema.Property) bool {
	typ := plain(property.Type)
	for elementOf(typ) != nil {
		typ = elementOf(typ)
	}
	o, isObject := typ.(*schema.ObjectType)
	return property.Secret || isObject && slices.ContainsFunc(o.Properties, holdsSecret)
}

// configValue returns constant PCL as a stack's configuration holds it: as JSON, unless it is a primitive.
func configValue(pcl string) (string, bool) {
	e, diagnostics := hclsyntax.ParseExpression([]byte(pcl), "", hcl.InitialPos)
	if diagnostics.HasErrors() {
		return "", false
	}
	if text, ok := constant(e); ok {
		return text, true
	}
	v, diagnostics := e.Value(nil)
	if diagnostics.HasErrors() {
		return "", false
	}
	encoded, err := ctyjson.SimpleJSONValue{Value: v}.MarshalJSON()
	return string(encoded), err == nil
}

var plainWord = regexp.MustCompile(`^[\w.:/@-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
