package state

import (
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/prop"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// layout says how one property was spelled, for all its occurrences at once. A property that is spelled the
// obvious way has none. Take this state, where collar has at most one element and so is flattened:
//
//	Terraform  {toy: [{kind: "ball", collar: []}, {kind: "rope", collar: [{size: 3}]}]}
//	Pulumi     {toys: [{kind: "ball", collar: null}, {kind: "rope", collar: {size: 3}}]}
//	layout     {toys: {n: "toy", t: "lo", f: {collar: {t: "fo", f: {}}}}}
//
// So toys was named toy, and is a list (l) of objects (o). In those, collar is a flattened list (f) of objects.
// It has no z, so its null stands for an empty list. With z "n" it would stand for a null one.
type layout struct {
	// Name is Terraform's, where it is not the property's name in snake_case.
	Name string `json:"n,omitempty"`
	// Nesting has one letter for each level of the type, outermost first.
	Nesting string `json:"t,omitempty"`
	// Fields describes the object at the end of Nesting. It is nil if none was ever there.
	Fields map[string]*layout `json:"f,omitzero"`
	// Members describes the tuple at the end of Nesting.
	Members []*layout `json:"m,omitempty"`
	// Nulls has one letter for each flattened list that shows as null, in order. The last repeats, and
	// with none they are all empty lists.
	Nulls string `json:"z,omitempty"`
	// Hidden marks a null attribute that is not an output.
	Hidden bool `json:"h,omitempty"`

	nulls     []byte // Nulls, while it is written
	nullsRead int
}

// The letters of Nesting.
const (
	inList      = 'l'
	inFlattened = 'f'
	inMap       = 'm'
	anObject    = 'o'
	aTuple      = 't'
	aDynamic    = 'd'
)

// The letters of Nulls.
const (
	wasEmpty   = 'e'
	wasNull    = 'n'
	wasOneNull = '1'
)

// nestingOf returns "" for a primitive or plain lists of them, which need no layout.
func nestingOf(node *shape.Node) string {
	var letters []byte
	for ; node != nil; node = node.Elem {
		switch kind := node.Schema.Kind; {
		case node.Flatten:
			letters = append(letters, inFlattened)
		case kind == tfschema.Map:
			letters = append(letters, inMap)
		case node.Elem != nil:
			letters = append(letters, inList)
		case kind == tfschema.Object:
			letters = append(letters, anObject)
		case kind == tfschema.Tuple:
			letters = append(letters, aTuple)
		case kind == tfschema.Dynamic:
			letters = append(letters, aDynamic)
		}
	}
	if strings.Trim(string(letters), string(inList)) == "" {
		return ""
	}
	return string(letters)
}

// finish writes Nulls in its shortest form, at every depth.
func (l *layout) finish() {
	n := len(l.nulls)
	for n > 1 && l.nulls[n-1] == l.nulls[n-2] {
		n--
	}
	if l.Nulls = string(l.nulls[:n]); l.Nulls == string(wasEmpty) {
		l.Nulls = ""
	}
	for _, field := range l.Fields {
		field.finish()
	}
	for _, member := range l.Members {
		member.finish()
	}
}

// nextNull returns what the next flattened null stands for.
func (l *layout) nextNull() tfvalue.Value {
	letter := byte(wasEmpty)
	if l.Nulls != "" {
		letter = l.Nulls[min(l.nullsRead, len(l.Nulls)-1)]
	}
	l.nullsRead++
	switch letter {
	case wasNull:
		return tfvalue.Null()
	case wasOneNull:
		return tfvalue.Tuple(tfvalue.Null())
	}
	return tfvalue.Tuple()
}

// position is the output that a walk has reached. Its steps are Pulumi's names.
type position struct{ tfvalue.Cursor }

// key names the position in the secret part.
func (p *position) key() string { return prop.Path(p.Path).String() }

// overflowKey tells apart flattened lists that hold each other, and so share one path.
func (p *position) overflowKey(nesting string) string {
	return p.key() + "#" + strconv.Itoa(len(nesting))
}
