package normalize

import (
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// A hook sees neither secret marks nor the wrapper in which a dynamic attribute holds its type. These
// keep both right behind its back.

func (v Value) plain() tfvalue.Value { return tfvalue.Value(v).Concrete() }

// part returns a part of v, which stays secret wherever the hook puts it.
func (v Value) part(part tfvalue.Value) Value {
	return Value(part.WithSecret(part.IsSecret() || v.plain().IsSecret()))
}

var anyType = &tfschema.Node{Kind: tfschema.Dynamic}

// replacedBy returns next as it stands in v's place. A dynamic attribute keeps its type if that holds
// next as it is, and otherwise takes the type that next has in HCL.
func (v Value) replacedBy(next tfvalue.Value) tfvalue.Value {
	old := tfvalue.Value(v)
	if old.Kind() != tfschema.Dynamic || next.Kind() == tfschema.Dynamic || !next.IsPresent() {
		return next
	}
	if kept, err := tfschema.ParseType([]byte(old.Text())); err == nil && kept.Kind != tfschema.Dynamic {
		if fitted, err := next.As(kept); err == nil && Value(fitted).Equal(Value(next)) {
			return tfvalue.Dynamic(kept, fitted)
		}
	}
	wrapped, _ := next.As(anyType) // which every value is of
	return wrapped
}

// composed spells a key as Terraform holds it.
func composed(key string) string { return tfvalue.String(key).Text() }
