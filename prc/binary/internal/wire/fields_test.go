package wire

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/planbridge/planbridge/internal/seam"
)

// unpaired lists the fields that only a message or only its struct has, and that planbridge does without.
var unpaired = []string{
	"GetProviderSchemaResponse.StateStoreSchemas in protocol 5",
	"SchemaAttribute.NestedType in protocol 5",
	"ValidateProviderConfigResponse.PreparedConfig in protocol 6",
	"tfplugin6.Schema.Object.max_items", // Deprecated, and Terraform ignores both.
	"tfplugin6.Schema.Object.min_items",
}

// Fields are paired by name, so one that a new terraform-plugin-go adds or renames would be dropped in silence.
func TestEveryFieldOfTheProtocolIsCarriedOrListed(t *testing.T) {
	paired := map[string]bool{}
	for _, protocol := range []Protocol{5, 6} {
		w := fieldWalk{protocol: protocol, seen: map[pairKey]bool{}, paired: paired}
		for call := range reflect.TypeFor[seam.Server]().Methods() {
			method, err := protocol.Method(call.Name)
			if err != nil {
				t.Fatal(err)
			}
			w.visit(method.Request, call.Type.In(1))
			w.visit(method.Response, call.Type.Out(0))
		}
	}
	maps.DeleteFunc(paired, func(_ string, isPaired bool) bool { return isPaired })
	if got := slices.Sorted(maps.Keys(paired)); !slices.Equal(got, unpaired) {
		t.Errorf("these fields have no partner; carry or list each:\n%s", strings.Join(got, "\n"))
	}
}

type fieldWalk struct {
	protocol Protocol
	seen     map[pairKey]bool
	paired   map[string]bool // One message may serve several structs, each with some of its fields.
}

func (w fieldWalk) visit(message protoreflect.MessageDescriptor, of reflect.Type) {
	for of.Kind() == reflect.Pointer || of.Kind() == reflect.Slice || of.Kind() == reflect.Map {
		of = of.Elem()
	}
	// decodeValue has code of its own for the types of other packages.
	if w.seen[pairKey{message, of}] || !strings.HasSuffix(of.PkgPath(), "/tfprotov6") {
		return
	}
	w.seen[pairKey{message, of}] = true
	pairs := pairsOf(message, of)
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		name := string(field.FullName())
		w.paired[name] = w.paired[name] || slices.ContainsFunc(pairs, func(p pair) bool { return p.field == field })
	}
	for i := range of.NumField() {
		name := fmt.Sprintf("%s.%s in protocol %d", of.Name(), of.Field(i).Name, w.protocol)
		w.paired[name] = slices.ContainsFunc(pairs, func(p pair) bool { return p.index == i })
	}
	for _, p := range pairs {
		field := p.field
		if field.IsMap() {
			field = field.MapValue()
		}
		if field.Message() != nil {
			w.visit(field.Message(), of.Field(p.index).Type)
		}
	}
}
