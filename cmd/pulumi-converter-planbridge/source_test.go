package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/cmd/pulumi-converter-planbridge/internal/tfconfig"
	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/tf/statefile"
)

func dogs(t *testing.T, instances ...string) ([]*object, []string, error) {
	t.Helper()
	state, err := statefile.Parse([]byte(`{"version": 4, "resources": [{"mode": "managed", "type": "pet_dog", "name": "rex",
		"provider": "provider[\"example.com/acme/pet\"]", "instances": [` + strings.Join(instances, ",") + `]}]}`))
	clitest.Check(t, err)
	var n notes
	objects, err := objectsOf(state, &tfconfig.Folder{}, &n)
	return objects, n.lines[leftBehind], err
}

func TestADeposedObjectIsNamedAndStaysBehind(t *testing.T) {
	objects, left, err := dogs(t, `{"index_key": 0, "attributes": {"id": "new"}}`, `{"index_key": 0, "deposed": "0badcafe", "attributes": {"id": "old"}}`)
	clitest.Check(t, err)
	want := []string{"pet_dog.rex[0]: its deposed object 0badcafe still exists; delete that with Terraform, or by hand"}
	if len(objects) != 1 || !strings.Contains(string(objects[0].instance.Attributes), "new") || !slices.Equal(left, want) {
		t.Errorf("moved %d objects, and left %q", len(objects), left)
	}
}

func TestAnAddressThatRepeatsIsRefused(t *testing.T) {
	if _, _, err := dogs(t, `{"attributes": {}}`, `{"attributes": {}}`); err == nil || err.Error() != "it is damaged: it has pet_dog.rex twice" {
		t.Errorf("got %v", err)
	}
}
