package lock

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
)

// A section whose heading has behaviourWord records each field that is ForceNew or has a default, on a line such as
// "! collar.size replaces default=3". Those go by path, as blocks that share a type need not behave alike.
const (
	behaviourWord = "behaviour"
	behaviourMark = "!"
	replacesWord  = "replaces"
	// secretDefault stands for the default of a secret field, which the provider may have read from its environment.
	secretDefault = "secret"
)

type behaviour struct {
	replaces     bool
	defaultValue string
}

func writeBehaviour(text *strings.Builder, managed bool, parent string, object *shape.Node, inSecret bool) {
	for _, field := range object.Fields {
		if !field.Input {
			continue
		}
		path, secret, line := shape.JoinPath(parent, pathStep(field.Schema.Name)), inSecret || field.Secret, ""
		if managed && field.Schema.ForceNew {
			line += " " + replacesWord
		}
		if value := field.Schema.Default; value != "" {
			if secret || field.Schema.Sensitive {
				value = secretDefault
			}
			line += " default=" + escape(value)
		}
		if line != "" {
			text.WriteString(behaviourMark + " " + path + line + "\n")
		}
		if below := field.Innermost(); below.Schema.Kind == tfschema.Object {
			writeBehaviour(text, managed, path, below, secret)
		}
	}
}

func pathStep(attribute string) string {
	return strings.ReplaceAll(url.QueryEscape(attribute), ".", "%2E")
}

func readBehaviour(words []string) (b behaviour, _ error) {
	for _, word := range words {
		switch name, value := cutWord(word); name {
		case replacesWord:
			b.replaces = true
		case "default=":
			b.defaultValue = value
		default:
			return b, unknownWord(word)
		}
	}
	return b, nil
}

// find returns the property path of a field, and whether it is there as an input.
func (all objects) find(path string) (name string, isInput bool) {
	object := ""
	for step := range strings.SplitSeq(path, ".") {
		attribute, _ := url.QueryUnescape(step) // a damaged one finds nothing
		i := indexOf(all[object], attribute)
		if i < 0 || all[object][i].use == output || name != "" && object == "" {
			return "", false
		}
		name, object = shape.JoinPath(name, all[object][i].name), all[object][i].object()
	}
	return name, true
}

// behaviours compares what two sections record. A change of default is an update, or a replacement, that no
// program asked for.
func (c *comparison) behaviours(before, now map[string]behaviour) {
	all := maps.Clone(before)
	maps.Copy(all, now)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		old, current := before[path], now[path]
		name, remains := c.now.find(path)
		_, existed := c.before.find(path)
		_, parentExisted := c.before.find(path[:max(strings.LastIndexByte(path, '.'), 0)])
		switch {
		case !remains: // which is reported already
			continue
		case !existed:
			if current.replaces && current.defaultValue != "" && (parentExisted || !strings.Contains(path, ".")) {
				c.breaks(name, "is new, has a default and forces a replacement, which may replace every object that was made without it")
			}
			continue
		case current.replaces && !old.replaces:
			c.breaks(name, "now forces a replacement when it changes")
		case old.replaces && !current.replaces:
			c.Eased = append(c.Eased, fmt.Sprintf("%s: %s", c.key, name))
		}
		hidden := old.defaultValue == secretDefault || current.defaultValue == secretDefault
		if old.defaultValue != current.defaultValue && (!hidden || old.defaultValue == "" || current.defaultValue == "") {
			c.breaks(name, "had the default %s and now has %s", cmp.Or(old.defaultValue, "none"), cmp.Or(current.defaultValue, "none"))
		}
	}
}
