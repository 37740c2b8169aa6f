package state

import (
	"errors"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/internal/prop"
	"github.com/planbridge/planbridge/internal/sdkprivate"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/normalize/tfvalue"
	"github.com/planbridge/planbridge/prc"
)

// decodePeer reads outputs that pulumi-terraform-bridge wrote, in today's spelling.
func decodePeer(s *shape.Shape, id string, outputs *structpb.Struct) (prc.Stored, error) {
	stored := prc.Stored{Type: s.Name, Version: s.Schema.Version}
	if text := prop.Plain(outputs.GetFields()["__meta"]).GetStringValue(); text != "" {
		meta, ok := sdkprivate.Parse([]byte(text))
		if !ok {
			return stored, errors.New("the stored output __meta is damaged")
		}
		stored.Private = []byte(text)
		stored.Version, _ = strconv.ParseInt(strings.Trim(string(meta[sdkprivate.VersionKey]), `"`), 10, 64)
	}
	b := rebuilder{secret: &secretPart{}}
	stored.Value = b.object(&layout{}, s.Root, outputs.GetFields())
	if s.Root.Field("id") != nil && stored.Value.Get("id").IsNull() {
		stored.Value = stored.Value.With("id", tfvalue.String(id))
	}
	return stored, b.err
}
