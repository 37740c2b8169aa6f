package shape

import "github.com/planbridge/planbridge/bridge/override"

// Lock holds the choices of an earlier release. They win over the defaults, and overrides win over them.
type Lock interface {
	// Token returns a type's token, or "".
	Token(kind Kind, typeName string) string
	// Fields returns a type's top-level fields by their Terraform names. The provider's settings are
	// the Resource with no name.
	Fields(kind Kind, typeName string) (map[string]*Locked, error)
	// Carried returns what was taken over for a type from another bridge's schema, or nil.
	Carried(kind Kind, typeName string) *Carried
	// Language returns the settings of SDK generators that were taken over.
	Language() Language
}

// Locked is what a Lock holds for one field. The zero value locks nothing.
type Locked struct {
	Name, TypeName string
	Flatten        override.Choice
	Fields         map[string]*Locked
	// Carried, unless nil, was taken over from another bridge's schema. It lies beneath the author's overrides.
	Carried *override.Field
}

var unlocked Locked

// ResultAttribute stands for a function's result among its arguments in a Lock. No argument can have this name.
const ResultAttribute = ".result"

func (r *Rules) lockedToken(kind Kind, typeName string) string {
	if r.Lock == nil {
		return ""
	}
	return r.Lock.Token(kind, typeName)
}

func (r *Rules) lockedRoot(kind Kind, typeName string) (*Locked, error) {
	if r.Lock == nil {
		return &unlocked, nil
	}
	fields, err := r.Lock.Fields(kind, typeName)
	return &Locked{Fields: fields}, err
}

// Held reports whether the type's token is an override's or the lock's.
func (t *Type) Held() bool {
	return t.Override.Token != "" || t.pkg.Rules.lockedToken(t.Kind, t.Name) != ""
}
