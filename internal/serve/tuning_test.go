package serve

import (
	"runtime/debug"
	"testing"
)

func TestTheOperatorsCollectorSettingsWin(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(100))
	for _, row := range []struct {
		gogc, limit string
		want        int
	}{{"200", "", 100}, {"", "1GiB", 100}, {"", "", gcPercent}} {
		t.Setenv("GOGC", row.gogc)
		t.Setenv("GOMEMLIMIT", row.limit)
		paceCollector()
		if got := debug.SetGCPercent(100); got != row.want || (ballast != nil) != (row.want == gcPercent) {
			t.Errorf("with %+v, the percentage is %d and the ballast %d bytes", row, got, len(ballast))
		}
	}
}
