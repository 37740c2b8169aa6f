package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/bridge/internal/convert"
	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/sdkprivate"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
	"github.com/planbridge/planbridge/normalize"
	"github.com/planbridge/planbridge/prc"
)

// The hidden outputs of pulumi-terraform-bridge.
const (
	peerMetaKey  = "__meta"
	peerDeltaKey = "__pulumi_raw_state_delta"
)

// decodePeer reads outputs that pulumi-terraform-bridge wrote.
func decodePeer(s *shape.Shape, id string, outputs *structpb.Struct) (prc.Stored, error) {
	stored := prc.Stored{Type: s.Name}
	if !readPeerMeta(&stored, outputs.GetFields()[peerMetaKey], s.Schema.HasClassicPath) {
		return stored, errors.New("the stored output " + peerMetaKey + " is damaged; restore it from the stack's history, " +
			"or remove the resource from state and import it")
	}
	delta := prop.Plain(outputs.GetFields()[peerDeltaKey])
	value := peerObject(prop.Get(delta, "obj"), outputs.GetFields(), s.Earlier(stored.Version), s.Root)
	if field := s.Root.Attribute("id"); field != nil && shape.IsPlainID(field.Schema) && value.Get("id").IsNull() {
		value = value.With("id", tfvalue.String(id))
	}
	stored.Value = normalize.Value(value)
	return stored, nil
}

// NamesNoVersion reports whether neither outputs nor their stored inputs bear a sign of the bridge that wrote them.
// Decode reads such outputs as pulumi-terraform-bridge's at version 0.
func NamesNoVersion(outputs, inputs *structpb.Struct) bool {
	fields := outputs.GetFields()
	return fields[Key] == nil && fields[peerMetaKey] == nil && fields[peerDeltaKey] == nil && inputs.GetFields()[convert.DefaultsKey] == nil
}

// UnknownVersion is the error for such outputs, when their version matters for the given reason.
func UnknownVersion(today int64, reason string) error {
	return fmt.Errorf("the stored state has no output %s or %s to name its schema version, and %s; restore it from the stack's "+
		`history, or use `+"`pulumi state edit`"+` to add the output "%[2]s": "{\"schema_version\":\"%[4]d\"}", with 0 in place of %[4]d `+
		"if pulumi-terraform-bridge wrote the state", Key, peerMetaKey, reason, today)
}

// readPeerMeta sets the schema version and the private data. pulumi-terraform-bridge leaves version 0 out, so no
// __meta at all means 0, although that bridge itself then assumes today's version and skips the upgraders.
func readPeerMeta(stored *prc.Stored, v *structpb.Value, embeddedSDK bool) (ok bool) {
	v = prop.Plain(v)
	text := []byte(v.GetStringValue())
	meta, ok := sdkprivate.Parse(text)
	if !ok || len(text) == 0 && !prop.IsNull(v) {
		return false
	}
	if version := meta[sdkprivate.VersionKey]; version != nil {
		n, err := strconv.ParseUint(strings.Trim(string(version), `"`), 10, 31)
		if err != nil {
			return false
		}
		stored.Version = int64(n)
	}
	if wrapped := meta["private_state"]; wrapped != nil {
		return json.Unmarshal(wrapped, &stored.Private) == nil
	}
	// Otherwise __meta is SDKv2's private data. A version alone can also be that bridge's own note about a
	// framework resource, which would refuse it.
	delete(meta, sdkprivate.VersionKey)
	switch {
	case len(meta) > 0 || embeddedSDK && len(text) > 0:
		stored.Private = text
	case embeddedSDK:
		stored.Private = []byte("null")
	}
	return true
}
