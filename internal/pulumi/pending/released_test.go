package pending_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/pulumi/pending"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// The records in testdata/released were written by released builds. Never change one, nor its name, by which it is
// found: add one for each new key.

func crate(label, code string) pending.Object {
	return pending.Object{
		URN: "urn:pulumi:prod::home::depot:index/crate:Crate::unnamed", ID: pending.NoID, Provider: "7b0c5d1e-provider",
		Value: tfvalue.Object(map[string]tfvalue.Value{
			"label": tfvalue.String(label), "sizes": tfvalue.List(tfvalue.Int(3)), "note": tfvalue.Null(), "code": tfvalue.String(code).WithSecret(true),
		}),
	}
}

func TestReleasedRecordsAreFoundAndNameOnlyTheirObjects(t *testing.T) {
	home := t.TempDir()
	t.Setenv("PULUMI_HOME", home)
	clitest.Check(t, os.CopyFS(filepath.Join(home, "planbridge", "pending"), os.DirFS("testdata/released")))
	find := func(urn string) pending.Record {
		records, err := pending.Find(urn)
		if err != nil || len(records) != 1 || records[0].URN != urn {
			t.Fatalf("%s has the records %+v (%v)", urn, records, err)
		}
		return records[0]
	}

	named := pending.Object{URN: "urn:pulumi:prod::home::depot:index/crate:Crate::named", ID: "crate-1", Provider: "7b0c5d1e-provider"}
	elsewhere := named
	elsewhere.Provider = "another backend's"
	if record := find(named.URN); !record.Failed || !record.Names(named) || record.Names(elsewhere) {
		t.Errorf("the record with an owner is %+v", record)
	}
	unnamed := crate("toys", "any secret")
	if record := find(unnamed.URN); record.Failed || !record.Names(unnamed) || record.Names(crate("tools", "any secret")) {
		t.Errorf("the record with a likeness is %+v", record)
	}
	if record := find("urn:pulumi:prod::home::depot:index/crate:Crate::running"); record.ID != "" || record.PID != 4242 {
		t.Errorf("the record of a create that still ran is %+v", record)
	}
}
