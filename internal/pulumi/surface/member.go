package surface

import (
	"slices"
	"strings"

	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

func (b *builder) member(t *shape.Type, resolved *shape.Shape) Member {
	module, name := shape.SplitToken(t.Token)
	if t.Kind == shape.List {
		name += "List"
	}
	member := Member{Type: t, Root: b.root(resolved.Root, module, name)}
	if resolved.Result != nil {
		member.Result = b.root(resolved.Result, module, name+"Result")
	}
	if t.Positional && resolved.Signature != nil {
		for _, parameter := range append(slices.Clip(resolved.Signature.Parameters), resolved.Signature.Variadic) {
			if parameter != nil {
				member.Arguments = append(member.Arguments, resolved.Root.Attribute(parameter.Name).Name)
			}
		}
	}
	return member
}

// deprecatedCopy has object types of its own, which are named for it as the original's are for the original.
func (b *builder) deprecatedCopy(token string, original *shape.Shape) Member {
	_, was := shape.SplitToken(token)
	_, is := shape.SplitToken(original.Token)
	first := len(b.objects)
	member := b.member(&shape.Type{
		Kind: original.Kind, Name: original.Name, Token: token, Positional: original.Positional,
		Override: &override.Resource{Fields: original.Override.Fields, ReplaceUnready: original.Override.ReplaceUnready},
	}, original)
	for _, object := range b.objects[first:] {
		if rest, ok := strings.CutPrefix(object.name, is); ok && object.rank != derived {
			object.name = was + rest
		}
		object.rank = ofCopy
	}
	member.Successor = original.Token
	return member
}
