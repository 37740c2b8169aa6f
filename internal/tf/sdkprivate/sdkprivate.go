// Package sdkprivate reads the private data that SDKv2 keeps with an object.
package sdkprivate

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// TimeoutsKey holds the nanoseconds of each operation. It is the SDK's schema.TimeoutKey.
const TimeoutsKey = "e2bfb730-ecaa-11e6-8f88-34363bc7c4c0"

// VersionKey holds the schema version, as a string.
const VersionKey = "schema_version"

// Parse returns the entries of private data, and false if it is no JSON object. None is an empty one.
func Parse(private []byte) (map[string]json.RawMessage, bool) {
	var data map[string]json.RawMessage
	if len(private) > 0 && json.Unmarshal(private, &data) != nil {
		return nil, false
	}
	if data == nil {
		data = map[string]json.RawMessage{}
	}
	return data, true
}

// IsSDKs reports whether an object is SDKv2's, which writes null for no private data. A protocol schema cannot tell: a
// framework resource can have the same id and timeouts, and discards all its private data if it finds the SDK's there.
func IsSDKs(schema *tfschema.Resource, private []byte) bool {
	data, _ := Parse(private)
	return schema.Root.FromSDK || string(private) == "null" || data[TimeoutsKey] != nil || sdkVersion.Match(data[VersionKey])
}

// sdkVersion does not match a framework provider's key of the same name, whose value is in base64.
var sdkVersion = regexp.MustCompile(`^"?\d+"?$`)

// HasLaterVersion reports whether SDKv2 wrote private data under a schema version past 0.
func HasLaterVersion(private []byte) bool {
	data, _ := Parse(private)
	return sdkVersion.Match(data[VersionKey]) && strings.Trim(string(data[VersionKey]), `"0`) != ""
}

// HasDamagedTimeouts reports whether private data holds timeouts that the SDK would panic on.
func HasDamagedTimeouts(private []byte) bool {
	data, _ := Parse(private)
	var timeouts map[string]float64
	return data[TimeoutsKey] != nil && (json.Unmarshal(data[TimeoutsKey], &timeouts) != nil || timeouts == nil)
}

var bookkeeping = regexp.MustCompile(`^(?:null|\{(?:,?"` + TimeoutsKey +
	`":\{(?:,?"(?:create|read|update|delete|default)":\d+)*\}|,?"` + VersionKey + `":"\d+")*\})$`)

// IsBookkeeping reports whether private data holds nothing but timeouts and the schema version, and so
// nothing secret.
func IsBookkeeping(private []byte) bool { return bookkeeping.Match(private) }
