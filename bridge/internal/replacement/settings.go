package replacement

import (
	"hash/maphash"

	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Settings stands for all that a program can set in an object, so that a run can compare its objects
// without holding them. It means nothing to another process.
type Settings uint64

var settingsSeed = maphash.MakeSeed()

// SettingsOf returns the same for two objects that differ only in what the provider alone sets.
func SettingsOf(root *tfschema.Node, object tfvalue.Value) Settings {
	var h maphash.Hash
	h.SetSeed(settingsSeed)
	for i, field := range root.Fields {
		if field.Configurable() && field.Name != "id" {
			hashValue(&h, object.At(i))
		}
	}
	return Settings(h.Sum64())
}

// hashValue takes null for an empty value, as a read may turn one into the other.
func hashValue(h *maphash.Hash, v tfvalue.Value) {
	maphash.WriteComparable(h, [...]int{len(v.Text()), v.Len()})
	maphash.WriteComparable(h, v.True())
	_, _ = h.WriteString(v.Text()) // it never fails
	for _, key := range v.Keys() {
		maphash.WriteComparable(h, key)
	}
	for _, elem := range v.Elems() {
		hashValue(h, elem)
	}
}
