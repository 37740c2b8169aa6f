package sdknames

import (
	"cmp"
	"maps"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

type lockedFields = map[string]*shape.Locked

type memberKey struct {
	kind shape.Kind
	name string
}

// overlay is a lock, which may be nil, with some changes laid over it.
type overlay struct {
	below  shape.Lock
	tokens map[memberKey]string
	fields map[memberKey]lockedFields
}

func (l overlay) Token(kind shape.Kind, typeName string) string {
	if token, ok := l.tokens[memberKey{kind, typeName}]; ok || l.below == nil {
		return token
	}
	return l.below.Token(kind, typeName)
}

func (l overlay) Fields(kind shape.Kind, typeName string) (lockedFields, error) {
	if fields, ok := l.fields[memberKey{kind, typeName}]; ok || l.below == nil {
		return fields, nil
	}
	return l.below.Fields(kind, typeName)
}

func (l overlay) Carried(kind shape.Kind, typeName string) *shape.Carried {
	if l.below == nil {
		return nil
	}
	return l.below.Carried(kind, typeName)
}

func (l overlay) Language() (none shape.Language) {
	if l.below == nil {
		return none
	}
	return l.below.Language()
}

func overlaid(below shape.Lock, s *surface.Package, changes []Change) (shape.Lock, error) {
	l := overlay{below, map[memberKey]string{}, map[memberKey]lockedFields{}}
	r := renames{map[*surface.Property]string{}, map[string]string{}, map[visit]lockedFields{}}
	for _, c := range changes {
		switch o := c.owner; {
		case o.property != nil:
			r.properties[o.property] = c.To
		case o.object != nil:
			r.types[o.object.Token] = c.To
		default:
			l.tokens[memberKey{o.member.Kind, o.member.Name}] = c.To
		}
	}
	members := withProvider(s)
	for i := range s.Lists {
		members = append(members, &s.Lists[i])
	}
	for _, m := range members {
		held, err := l.Fields(m.Kind, m.Name)
		if err != nil {
			return nil, err
		}
		fields := r.apply(m.Root, &shape.Locked{Fields: held})
		if m.Result != nil {
			result := &m.Result.Properties[0]
			fields = with(fields, shape.ResultAttribute, r.field(result, held[shape.ResultAttribute]))
		}
		l.fields[memberKey{m.Kind, m.Name}] = fields
	}
	return l, nil
}

// renames has the new names of properties, and of types by their tokens.
type renames struct {
	properties map[*surface.Property]string
	types      map[string]string
	// done keeps a type that many paths share from being walked for each.
	done map[visit]lockedFields
}

type visit struct {
	object *surface.Object
	held   *shape.Locked
}

var nothingHeld shape.Locked

// apply returns what is held of an object's fields, with the new names.
func (r renames) apply(object *surface.Object, held *shape.Locked) lockedFields {
	fields, ok := r.done[visit{object, held}]
	if ok {
		return fields
	}
	fields = held.Fields
	for i := range object.Properties {
		p := &object.Properties[i]
		fields = with(fields, p.Schema.Name, r.field(p, held.Fields[p.Schema.Name]))
	}
	r.done[visit{object, held}] = fields
	return fields
}

// field returns nil if nothing changes at or below a property.
func (r renames) field(p *surface.Property, held *shape.Locked) *shape.Locked {
	held = cmp.Or(held, &nothingHeld)
	next := *held
	next.Name = cmp.Or(held.Name, r.properties[p])
	if p.Object != nil {
		next.TypeName, next.Fields = cmp.Or(held.TypeName, r.types[p.Object.Token]), r.apply(p.Object, held)
	}
	if next.Name == held.Name && next.TypeName == held.TypeName && maps.Equal(next.Fields, held.Fields) {
		return nil
	}
	return new(next)
}

func with(fields lockedFields, attribute string, changed *shape.Locked) lockedFields {
	if changed == nil {
		return fields
	}
	copied := lockedFields{}
	maps.Copy(copied, fields)
	copied[attribute] = changed
	return copied
}
