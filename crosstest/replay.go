package crosstest

import (
	"testing"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/crosstest/internal/recording"
	"github.com/planbridge/planbridge/crosstest/internal/replay"
	"github.com/planbridge/planbridge/internal/seam"
)

// Replay takes a recording that `crosstest run --record DIR` made through Pulumi again, with the package's own
// names, overrides and hooks. It fails the test for each step in which the provider would be handed anything
// other than Terraform gave it. It needs neither Terraform nor the provider's service, and never configures the provider.
func Replay(t testing.TB, pkg *bridge.Package, dir string) {
	t.Helper()
	if pkg == nil || seam.Unseal(pkg.Upstream) == nil {
		t.Fatal("Replay needs a Package with an Upstream")
	}
	steps, err := recording.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	session := replay.NewSession()
	defer session.Close()
	compared := false
	err = session.ReplayAll(steps, replay.Options{Package: pkg}, func(v replay.Verdict) {
		compared = compared || v.UsedPackage && v.Compared()
		report(t, dir, v)
	})
	if err != nil {
		t.Fatal(err)
	}
	if !compared {
		t.Errorf("%s has no step that could be compared with the types of the package %s", dir, pkg.Name)
	}
}
