package bridge

import (
	"slices"
	"testing"

	"github.com/planbridge/planbridge/bridge/internal/replacement"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

func TestADeleteFindsTheNamesakesOfTheMoment(t *testing.T) {
	named := func(typeName, id string, identity tfvalue.Value) *successor {
		return &successor{typeName: typeName, name: replacement.Name{ID: id, Identity: identity}}
	}
	var run runMemory
	hold := func(urn string, s *successor) *successor {
		run.edit(urn, func(p *progress) { p.checked, p.current = true, s })
		return s
	}
	want := func(old *successor, namesakes ...*successor) {
		t.Helper()
		if _, got := run.underOtherURNs(old); !slices.Equal(got, namesakes) {
			t.Errorf("%v has the namesakes %v, not %v", old, got, namesakes)
		}
	}
	north, south := tfvalue.String("north"), tfvalue.String("south")
	byID, byIdentity := hold("a", named("dog", "1", tfvalue.Null())), hold("b", named("dog", "2", north))
	hold("c", named("dog", "1", south))
	hold("d", named("cat", "1", north))
	want(named("dog", "1", north), byID, byIdentity)

	later := hold("e", named("dog", "1", north))
	hold("a", named("dog", "3", tfvalue.Null()))
	run.deleted("b")
	want(named("dog", "1", north), later)

	run.begin()
	want(named("dog", "1", north))
}
