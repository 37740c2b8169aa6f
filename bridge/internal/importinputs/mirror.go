package importinputs

import (
	"math"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// start returns the first attempt. Some resources take a required document of any type, and read it
// back only into a computed twin. That twin's value is the document if the provider itself then plans
// the twin to be the same.
func (s *search) start(config tfvalue.Value) attempt {
	for i, document := range s.root.Fields {
		if !isDocument(document) || !document.Schema.Required || !config.At(i).Concrete().IsNull() {
			continue
		}
		for j, twin := range s.root.Fields {
			if !isDocument(twin) || !twin.Schema.Computed || !s.state.At(j).Concrete().IsPresent() {
				continue
			}
			literal := asLiteral(s.state.At(j))
			next := s.attempt(config.With(twin.Schema.Name, tfvalue.Null()).
				With(document.Schema.Name, tfvalue.Dynamic(literal.ImpliedType(), literal).WithSecret(s.state.At(j).IsSecret())), 0)
			if next.unsure() != nil && isForetold(s.state.At(j), plannedBy(next.create()).At(j)) {
				return next
			}
		}
	}
	return s.attempt(config, math.MaxInt)
}

func isDocument(field *shape.Node) bool {
	return field.Schema.Kind == tfschema.Dynamic && !field.Secret
}

// isForetold reports whether a plan knows something of a document, and nothing that is wrong.
func isForetold(document, planned tfvalue.Value) bool {
	foretold := factsOf(nil, asLiteral(planned))
	return planned.Concrete().IsPresent() && len(foretold) > 0 && len(foretold.beyond(factsOf(nil, asLiteral(document)))) == 0
}

// asLiteral returns a value as a program would write it: untyped, and without the fields that hold
// nothing but nulls.
func asLiteral(v tfvalue.Value) tfvalue.Value {
	secret := v.IsSecret()
	for v.Kind() == tfschema.Dynamic {
		v = v.At(0)
	}
	switch v.Kind() {
	case tfschema.Object, tfschema.Map:
		fields := map[string]tfvalue.Value{}
		for i, key := range v.Keys() {
			if field := asLiteral(v.At(i)); !field.IsNull() {
				fields[key] = field
			}
		}
		if len(fields) == 0 && v.Len() > 0 {
			return tfvalue.Null()
		}
		return tfvalue.Object(fields).WithSecret(secret || v.IsSecret())
	case tfschema.List, tfschema.Set, tfschema.Tuple:
		elems := make([]tfvalue.Value, v.Len())
		for i, elem := range v.Elems() {
			elems[i] = asLiteral(elem)
		}
		return tfvalue.Tuple(elems...).WithSecret(secret || v.IsSecret())
	}
	return v.WithSecret(secret || v.IsSecret())
}
