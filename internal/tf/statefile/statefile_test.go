package statefile_test

import (
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/tf/statefile"
)

func TestWhatIsNoStateOfTodayIsRefusedWithoutQuotingIt(t *testing.T) {
	with := func(instance string) string {
		return `{"version": 4, "resources": [{"mode": "managed", "type": "pet_dog", "name": "rex", "instances": [` + instance + `]}]}`
	}
	for text, want := range map[string]string{
		" \r\n": "it is empty",
		`{"version": 4, "outputs": {"a": "sesame`:   "its JSON is cut short",
		"{\n\"a\": sesame}":                         "line 2 is not JSON",
		`["sesame"]`:                                "it has no version",
		`{"encrypted_data": "sesame"}`:              "it is encrypted",
		`{"version": 3, "backend": {}}`:             "it only names a backend",
		`{"format_version": "1.0"}`:                 "`terraform show -json`",
		`{"version": 5}`:                            "version 5, which is newer",
		`{"version": 3}`:                            "version 3; run `terraform apply -refresh-only`",
		`{"version": 4, "resources": [null]}`:       "resource 1 lacks its mode, type or name",
		with(`{"schema_version": "sesame"}`):        "schema_version has the wrong type",
		with(`{"private": "sesame!"}`):              "some private data is not base64",
		with(`{"attributes_flat": {}}`):             "pet_dog.rex has no attributes in today's form",
		with(`{"attributes": {}, "status": "new"}`): "pet_dog.rex is damaged: its status is unknown",
	} {
		if _, err := statefile.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
