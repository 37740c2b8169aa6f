package overrides

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/suggest"
)

// reader fills the authors' own types, so that an override has one name and one meaning for both.
type reader struct {
	Set
	mistakes []mistake
}

// position is a key's place, and its path in Go's spelling.
type position struct {
	place
	inGo string
}

func (r *reader) refuse(at position, format string, args ...any) json.RawMessage {
	r.mistakes = append(r.mistakes, mistake{at.place, fmt.Sprintf(format, args...)})
	return nil
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

var files = map[string]override.File{
	"assetPath": override.AssetPath, "assetText": override.AssetText, "assetBase64": override.AssetBase64,
	"archivePath": override.ArchivePath, "archiveBase64": override.ArchiveBase64,
}

// value sets into from a node, and returns the saved form.
func (r *reader) value(node *yaml.Node, into reflect.Value, at position) json.RawMessage {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	switch target := into.Addr().Interface().(type) {
	case *string:
		if node.Kind != yaml.ScalarNode || isNull(node) {
			return r.refuse(at, "expected text")
		}
		*target = node.Value
		return encode(node.Value)
	case *bool:
		if isNull(node) || node.Decode(target) != nil {
			return r.refuse(at, "expected true or false")
		}
		return encode(*target)
	case *int:
		if node.ShortTag() != "!!int" || node.Decode(target) != nil {
			return r.refuse(at, "expected a whole number")
		}
		return encode(*target)
	case *override.Choice:
		var yes bool
		saved := r.value(node, reflect.ValueOf(&yes).Elem(), at)
		*target = map[bool]override.Choice{true: override.Yes, false: override.No}[yes]
		return saved
	case *override.File:
		if *target = files[node.Value]; *target == 0 {
			return r.refuse(at, "expected one of %s", strings.Join(slices.Sorted(maps.Keys(files)), ", "))
		}
		return encode(node.Value)
	case **override.AutoName:
		return r.autoName(node, target, at)
	case *[]string:
		return r.list(node, target, at)
	}
	return r.mapping(node, into, at)
}

func (r *reader) autoName(node *yaml.Node, into **override.AutoName, at position) json.RawMessage {
	*into = &override.AutoName{}
	if node.Kind == yaml.MappingNode {
		return r.mapping(node, reflect.ValueOf(*into).Elem(), at)
	}
	var on bool
	if isNull(node) || node.Decode(&on) != nil {
		return r.refuse(at, "expected true, false, or keys such as maxLength")
	}
	(*into).Off = !on
	return encode(on)
}

func (r *reader) list(node *yaml.Node, into *[]string, at position) json.RawMessage {
	if node.Kind != yaml.SequenceNode {
		return r.refuse(at, "expected a list, such as [a, b]")
	}
	*into = make([]string, len(node.Content))
	for i, item := range node.Content {
		r.value(item, reflect.ValueOf(&(*into)[i]).Elem(), at)
	}
	return encode(*into)
}

// mapping fills a map or a struct. A key whose lines have all been taken out has no value, and stands for an empty one.
func (r *reader) mapping(node *yaml.Node, into reflect.Value, at position) json.RawMessage {
	if node.Kind != yaml.MappingNode && !isNull(node) {
		return r.refuse(at, "expected keys with values")
	}
	if into.Kind() == reflect.Map {
		into.Set(reflect.MakeMap(into.Type()))
	}
	saved, lines := map[string]json.RawMessage{}, map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0].Value
		below := position{place: place{pair[0].Line, strings.TrimPrefix(at.keys+"."+key, ".")}}
		switch {
		case pair[0].Kind != yaml.ScalarNode || pair[0].ShortTag() == "!!merge":
			r.refuse(below, "expected a name as the key")
		case lines[key] != 0:
			r.refuse(below, "line %d has this key already", lines[key])
		case into.Kind() == reflect.Map:
			below.inGo = at.inGo + "[" + strconv.Quote(key) + "]"
			element := reflect.New(into.Type().Elem()).Elem()
			saved[key] = r.value(pair[1], element, below)
			into.SetMapIndex(reflect.ValueOf(key), element)
		default:
			if name := r.fieldFor(key, into.Type(), below); name != "" {
				below.inGo = strings.TrimPrefix(at.inGo+"."+name, ".")
				saved[key] = r.value(pair[1], into.FieldByName(name), below)
			}
		}
		lines[key], r.places[below.inGo] = below.line, below.place
	}
	return encode(saved)
}

// forAuthors are plain data that needs an embedded provider or the upstream's docs.
var forAuthors = []string{"Classic", "DocsPage"}

// fieldFor returns the Go name of a key, or "" if it is a mistake.
func (r *reader) fieldFor(key string, object reflect.Type, at position) string {
	var known []string
	for _, field := range reflect.VisibleFields(object) {
		usable := field.Type.Kind() != reflect.Func && !slices.Contains(forAuthors, field.Name)
		switch name := keyOf(field.Name); {
		case name == key && usable:
			return field.Name
		case name == key:
			r.refuse(at, "only a provider that is written in Go can have this override")
			return ""
		case usable:
			known = append(known, name)
		}
	}
	r.refuse(at, "there is no such key%s", suggest.DidYouMean(key, known))
	return ""
}

var irregularKeys = map[string]string{"CSharpName": "csharpName", "IDFrom": "idFrom"}

func keyOf(field string) string {
	return cmp.Or(irregularKeys[field], strings.ToLower(field[:1])+field[1:])
}

func encode[T string | bool | int | []string | map[string]json.RawMessage](value T) json.RawMessage {
	encoded, _ := json.Marshal(value) // these always encode
	return encoded
}
