package hclstep

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// functions are those of Terraform's that the derived program can evaluate.
var functions = map[string]function.Function{
	"concat": stdlib.ConcatFunc, "format": stdlib.FormatFunc, "join": stdlib.JoinFunc,
	"jsondecode": stdlib.JSONDecodeFunc, "jsonencode": stdlib.JSONEncodeFunc, "keys": stdlib.KeysFunc,
	"lower": stdlib.LowerFunc, "merge": stdlib.MergeFunc, "range": stdlib.RangeFunc, "split": stdlib.SplitFunc,
	"upper": stdlib.UpperFunc, "values": stdlib.ValuesFunc,
	"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
	"tolist":    stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
	"tomap":     stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
	"toset":     stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	"sensitive": unary(func(v cty.Value) cty.Value { return v.Mark("secret") }),
}

func unary(f func(cty.Value) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{
			Type: cty.DynamicPseudoType, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true,
		}},
		Type: func(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil },
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) { return f(args[0]), nil },
	})
}

// Scope holds the names that a step's expressions see.
type Scope struct{ context *hcl.EvalContext }

// Set lets later expressions refer to a resource.
func (s *Scope) Set(r *Resource, value cty.Value) {
	siblings := map[string]cty.Value{r.Name: value}
	if earlier, ok := s.context.Variables[r.Type]; ok {
		maps.Copy(siblings, earlier.AsValueMap())
	}
	s.context.Variables[r.Type] = cty.ObjectVal(siblings)
}

// NewScope returns a scope with variables and functions, and no resources yet.
func NewScope(vars map[string]string, hideUnknowns bool) *Scope {
	values := map[string]cty.Value{}
	for name, value := range vars {
		values[name] = cty.StringVal(value)
	}
	scope := (&hcl.EvalContext{Functions: functions}).NewChild()
	scope.Variables = map[string]cty.Value{"var": cty.ObjectVal(values)}
	scope.Functions = map[string]function.Function{UnknownFunc: unary(func(v cty.Value) cty.Value {
		if hideUnknowns {
			return cty.UnknownVal(v.Type())
		}
		return v
	})}
	return &Scope{scope}
}
