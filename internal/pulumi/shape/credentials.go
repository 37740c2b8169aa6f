package shape

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

var (
	// credentialEndings also match the end of a word, as in "authtoken".
	credentialEndings = strings.Fields("token password passwd passphrase secret credential apikey privatekey secretkey accesskey")
	credentialWords   = strings.Fields("pass pwd creds jwt assertion bearer authorization otp totp passcode pat psk dsn")
	// credentialPairs has the words that are credentials only after certain others.
	credentialPairs = map[string][]string{
		"key": strings.Fields("access account admin api app application auth client consumer encryption hmac integration " +
			"license master private secret service shared signing ssh ssl subscription tls token"),
		"id":     {"secret"},
		"string": {"connection"},
	}
	// formWords may follow a credential's name, and say how it is written.
	formWords = strings.Fields("b64 base64 content contents data json pem raw text value wo")
	// aboutWords begin the name of a setting that is about a credential, such as "use_token".
	aboutWords = strings.Fields("allow disable enable skip use")
)

// looksLikeCredential judges a provider's setting by its name and type. Terraform neither prints nor stores
// settings, so providers often do not flag them Sensitive. Pulumi does both.
//
// The end of a name says what the value is: "client_key" is a key, and "client_key_file" a file's name.
// A bare "key" counts beside a certificate in its block.
func looksLikeCredential(block, setting *tfschema.Node) bool {
	innermost := setting
	for innermost.Elem != nil {
		innermost = innermost.Elem
	}
	words := strings.FieldsFunc(strings.ToLower(setting.Name), func(r rune) bool { return r == '_' || r == '-' })
	for len(words) > 0 && slices.Contains(formWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if innermost.Kind != tfschema.String || len(words) == 0 || slices.Contains(aboutWords, words[0]) ||
		strings.Contains(setting.Name, "path_to_") {
		return false
	}
	last := words[len(words)-1]
	if len(words) == 1 && last == "key" {
		return slices.ContainsFunc(block.Fields, func(field *tfschema.Node) bool { return strings.Contains(field.Name, "cert") })
	}
	singular := strings.TrimSuffix(last, "s")
	return slices.Contains(credentialWords, last) ||
		slices.ContainsFunc(credentialEndings, func(ending string) bool { return strings.HasSuffix(singular, ending) }) ||
		len(words) > 1 && slices.Contains(credentialPairs[singular], words[len(words)-2])
}
