package roundtrip

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-cmp/cmp"
)

// An instance is read here without package statefile, so that a field which that lacks shows as a difference.
type instance map[string]any

// Differences returns how two states differ in the objects that a move takes, or "". It leaves out what
// docs/from-terraform.md lists as left behind.
func Differences(before, after []byte) (string, error) {
	a, errA := objects(before)
	b, errB := objects(after)
	if len(a) == 0 {
		return "", errors.Join(errA, errors.New("the first state has no objects"))
	}
	return cmp.Diff(a, b), errB
}

func objects(state []byte) (map[string]instance, error) {
	var file struct {
		Resources []struct {
			Module, Mode, Type, Name, Provider string
			Instances                          []instance
		}
	}
	decoder := json.NewDecoder(bytes.NewReader(state))
	decoder.UseNumber()
	err := decoder.Decode(&file)
	all := map[string]instance{}
	for _, r := range file.Resources {
		for _, each := range r.Instances {
			if r.Mode != "managed" || r.Type == "terraform_data" || each["deposed"] != nil {
				continue
			}
			delete(each, "dependencies")
			delete(each, "create_before_destroy")
			// The order of the paths means nothing, and OpenTofu has no version for an identity that is absent.
			listed, _ := each["sensitive_attributes"].([]any)
			var paths []string
			for _, path := range listed {
				paths = append(paths, fmt.Sprint(path))
			}
			slices.Sort(paths)
			if each["sensitive_attributes"], each["resource's provider"] = paths, r.Provider; each["identity"] == nil {
				delete(each, "identity_schema_version")
			}
			all[fmt.Sprint(r.Module, " ", r.Type, ".", r.Name, " ", each["index_key"])] = each
		}
	}
	return all, err
}
