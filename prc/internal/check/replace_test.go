package check

import (
	"testing"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

func TestAPathThatOnlyOneSideHasForcesAReplacementEvenIfNull(t *testing.T) {
	root := tfschema.NewObject(&tfschema.Node{Name: "rule", Kind: tfschema.List, Elem: &tfschema.Node{Kind: tfschema.String}})
	with := func(elems ...tfvalue.Value) tfvalue.Value {
		return tfvalue.ObjectOf(root, []tfvalue.Value{tfvalue.List(elems...)})
	}
	path, none, null := tfvalue.Path{}.Key("rule").Index(0), with(), with(tfvalue.Null())
	if !ForcesReplacement(root, path, none, null) || !ForcesReplacement(root, path, null, none) {
		t.Error("an element that comes or goes as null forces no replacement")
	}
	if ForcesReplacement(root, path, null, null) {
		t.Error("an element that stays null forces a replacement")
	}
}
