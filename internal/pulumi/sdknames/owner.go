package sdknames

import (
	"strings"
	"unicode"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// owner is something that has a name: a member, one of its object types, or a property of either. The zero owner is
// the generator itself.
type owner struct {
	// member has no Name if it stands for the provider.
	member *surface.Member
	// object is nil for the member itself, and its Root or Result for a top-level property.
	object   *surface.Object
	property *surface.Property
}

func (o owner) isType() bool { return o.object != nil && o.property == nil }

// isFixed says that nothing can give the owner another name.
func (o owner) isFixed() bool { return o.member == nil || o.member.Name == "" && o.object == nil }

// isFree says that no release can count on the name, as far as the overrides and the lock show.
func (o owner) isFree() bool {
	switch {
	case o.isFixed():
		return false
	case o.property != nil:
		return !o.property.Held
	case o.object != nil:
		return !o.object.Held()
	}
	return !o.member.Held()
}

// name is a property's, or the last part of a token.
func (o owner) name() string {
	if o.property != nil {
		return o.property.Name
	}
	_, name := shape.SplitToken(o.token())
	return name
}

func (o owner) token() string {
	if o.object != nil {
		return o.object.Token
	}
	return o.member.Token
}

// override is the field that names the owner, in the package override.
func (o owner) override() string {
	switch {
	case o.property != nil:
		return "Name"
	case o.object != nil:
		return "TypeName"
	}
	return "Token"
}

func (o owner) change(to, reason string) Change {
	c := Change{Subject: "provider", From: o.name(), To: to, Reason: reason, owner: o}
	if o.member.Name != "" {
		c.Subject = o.member.Kind.String() + " " + o.member.Name
	}
	switch {
	case o.property != nil:
		c.Subject += ", " + shape.JoinPath(o.object.Path, o.property.Schema.Name)
	case o.object != nil:
		c.Subject += ", " + o.object.Path
	default:
		c.From = o.member.Token
	}
	return c
}

// title is how Go spells a name, and how the other languages spell a class.
func title(name string) string {
	var text strings.Builder
	for word := range strings.SplitSeq(name, "-") {
		for i, r := range word {
			if i == 0 {
				r = unicode.ToUpper(r)
			}
			text.WriteRune(r)
		}
	}
	return text.String()
}

// lowerStart is how TypeScript spells a function: all before the first small letter is small too.
func lowerStart(name string) string {
	end := strings.IndexFunc(name+"a", unicode.IsLower)
	return strings.ToLower(name[:end]) + name[end:]
}
