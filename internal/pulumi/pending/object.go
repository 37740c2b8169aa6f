package pending

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"

	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// NoID is the ID of an object whose type has none.
const NoID = "missing ID"

// Object is one that a stack holds, or is about to.
type Object struct {
	URN, ID string
	// Provider is the ID of its provider resource. The engine draws that at random and keeps it in the
	// stack, so it differs between backends where URNs and the cloud's IDs may not.
	Provider string
	// Value is the state of an object with no ID, with its secrets marked.
	Value tfvalue.Value
}

// Likeness is a digest of those attributes of an object that are not secret. Its key is not in the record,
// since the engine can make an output secret without telling the provider.
type Likeness struct {
	Attributes []string `json:"attributes"`
	Digest     string   `json:"digest"`
}

// Record returns the record of an object that the engine has not heard of. With no ID, only the user can
// discard it: whatever the stack holds is another object, however much alike.
func (o Object) Record(failed bool) Record {
	return Record{URN: o.URN, ID: o.ID, Failed: failed, Owner: o.owner()}
}

// ToldRecord is Record for an object that the engine was told of, and so may have stored.
func (o Object) ToldRecord(failed bool) Record {
	record := o.Record(failed)
	record.Likeness = o.likeness()
	return record
}

// likeness is nil for an object that its ID names.
func (o Object) likeness() *Likeness {
	if o.ID != NoID || o.Value.IsNull() {
		return nil
	}
	var public []string
	for _, name := range o.Value.Keys() {
		if v := o.Value.Get(name); !v.IsNull() && !v.HasSecret() {
			public = append(public, name)
		}
	}
	return &Likeness{Attributes: public, Digest: o.digest(public)}
}

func (o Object) digest(attributes []string) string {
	hash := hmac.New(sha256.New, []byte(o.Provider))
	for _, name := range attributes {
		fmt.Fprintf(hash, "%s\n", o.Value.Get(name).JSON())
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil))
}

func (o Object) owner() string {
	if o.Provider == "" {
		return ""
	}
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(o.Provider)))
}

// Names reports whether the record is of this very object.
func (r Record) Names(o Object) bool {
	switch {
	case r.ID == "" || r.ID != o.ID || r.Owner != "" && r.Owner != o.owner():
		return false
	case r.ID == NoID:
		return r.Likeness != nil && r.Likeness.Digest == o.digest(r.Likeness.Attributes)
	}
	return true
}

// Settle discards the record of an object that its stack turns out to hold, and returns the URN's others.
func (o Object) Settle() (others []Record) {
	records, _ := Find(o.URN) // a create reports one that is damaged
	for _, record := range records {
		if record.Names(o) {
			record.Discard()
		} else {
			others = append(others, record)
		}
	}
	return others
}
