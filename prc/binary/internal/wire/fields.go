package wire

import (
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// pair is a message's field and the index of the struct's field for it.
type pair struct {
	field protoreflect.FieldDescriptor
	index int
}

type pairKey struct {
	message protoreflect.MessageDescriptor
	of      reflect.Type
}

var knownPairs sync.Map // pairKey to []pair

// pairsOf matches fields by name. One that only one side has, such as nested attributes in protocol
// 5, is left out.
func pairsOf(message protoreflect.MessageDescriptor, of reflect.Type) []pair {
	known, _ := knownPairs.Load(pairKey{message, of})
	pairs, ok := known.([]pair)
	if ok {
		return pairs
	}
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		name := strings.ReplaceAll(string(field.Name()), "_", "")
		match, ok := of.FieldByNameFunc(func(candidate string) bool {
			return strings.EqualFold(strings.TrimPrefix(candidate, "UnsafeToUse"), name)
		})
		if ok {
			pairs = append(pairs, pair{field, match.Index[0]})
		}
	}
	knownPairs.Store(pairKey{message, of}, pairs)
	return pairs
}

// encodeStruct knows the kinds of field that requests have.
func encodeStruct(message protoreflect.Message, from reflect.Value) {
	for _, p := range pairsOf(message.Descriptor(), from.Type()) {
		switch value := from.Field(p.index); {
		case value.IsZero():
		case p.field.IsMap():
			entries := message.Mutable(p.field).Map()
			for key, entry := range value.Seq2() {
				entries.Set(protoreflect.ValueOfString(key.String()).MapKey(), protoreflect.ValueOfString(entry.String()))
			}
		case p.field.IsList():
			list := message.Mutable(p.field).List()
			for _, element := range value.Seq2() {
				if added := list.AppendMutable().Message(); !element.IsNil() {
					encodeStruct(added, element.Elem())
				}
			}
		case p.field.Message() != nil:
			encodeStruct(message.Mutable(p.field).Message(), value.Elem())
		default:
			message.Set(p.field, protoreflect.ValueOf(value.Interface()))
		}
	}
}

func decodeStruct(into reflect.Value, message protoreflect.Message) error {
	for _, p := range pairsOf(message.Descriptor(), into.Type()) {
		if message.Has(p.field) {
			if err := decodeValue(into.Field(p.index), message.Get(p.field)); err != nil {
				return err
			}
		}
	}
	return nil
}

func decodeValue(into reflect.Value, value protoreflect.Value) (err error) {
	switch target := into.Addr().Interface().(type) {
	case *tftypes.Type:
		*target, err = parseType(value.Bytes())
		return err
	case **tftypes.AttributePath:
		*target = decodePath(value.Message())
		return nil
	case *time.Time:
		*target = time.Unix(field(value.Message(), "seconds").Int(), field(value.Message(), "nanos").Int())
		return nil
	}
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch from := value.Interface().(type) {
	case protoreflect.Message:
		return decodeStruct(into, from)
	case protoreflect.List:
		into.Set(reflect.MakeSlice(into.Type(), from.Len(), from.Len()))
		for i := 0; i < from.Len() && err == nil; i++ {
			err = decodeValue(into.Index(i), from.Get(i))
		}
	case protoreflect.Map:
		into.Set(reflect.MakeMapWithSize(into.Type(), from.Len()))
		from.Range(func(key protoreflect.MapKey, value protoreflect.Value) bool {
			entry := reflect.New(into.Type().Elem()).Elem()
			err = decodeValue(entry, value)
			into.SetMapIndex(reflect.ValueOf(key.String()), entry)
			return err == nil
		})
	default:
		into.Set(reflect.ValueOf(from).Convert(into.Type()))
	}
	return err
}

// knownTypes holds each type that was read: the largest schemas repeat the same few very often.
var knownTypes sync.Map // JSON to tftypes.Type

func parseType(encoded []byte) (tftypes.Type, error) {
	if known, ok := knownTypes.Load(string(encoded)); ok {
		return known.(tftypes.Type), nil
	}
	parsed, err := tftypes.ParseJSONType(encoded)
	if err == nil {
		knownTypes.Store(string(encoded), parsed)
	}
	return parsed, err
}

func field(message protoreflect.Message, name protoreflect.Name) protoreflect.Value {
	return message.Get(message.Descriptor().Fields().ByName(name))
}

func decodePath(message protoreflect.Message) *tftypes.AttributePath {
	path := tftypes.NewAttributePath()
	steps := field(message, "steps").List()
	for i := range steps.Len() {
		steps.Get(i).Message().Range(func(selector protoreflect.FieldDescriptor, value protoreflect.Value) bool {
			switch selector.Name() {
			case "attribute_name":
				path = path.WithAttributeName(value.String())
			case "element_key_string":
				path = path.WithElementKeyString(value.String())
			case "element_key_int":
				path = path.WithElementKeyInt(int(value.Int()))
			}
			return false
		})
	}
	return path
}
