package serve

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func gcPercent() int {
	percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(percent)
	return int(percent[0].Value.Uint64())
}

func TestTheCollectorIsPacedUnlessTheOperatorHasSetIt(t *testing.T) {
	before := gcPercent()
	for _, setting := range [][2]string{{"200", ""}, {"", "1GiB"}} {
		t.Setenv("GOGC", setting[0])
		t.Setenv("GOMEMLIMIT", setting[1])
		if paceCollector(); ballast != nil || gcPercent() != before {
			t.Errorf("with %q, the percentage is %d and the ballast %d bytes", setting, gcPercent(), len(ballast))
		}
	}
	t.Setenv("GOMEMLIMIT", "")
	if paceCollector(); gcPercent() != 60 {
		t.Errorf("the percentage starts at %d", gcPercent())
	}

	// Once a large value is gone, the room that it took is the collector's.
	for attempt := 0; gcPercent() != mostPercent; attempt++ {
		if attempt == 100 {
			t.Fatalf("the percentage stays at %d", gcPercent())
		}
		large := make([]byte, 10*ballastSize*(attempt%2))
		runtime.GC()
		time.Sleep(10 * time.Millisecond) // for the cleanup
		runtime.KeepAlive(large)
	}
}

func TestTheHeapGoalFollowsTheLiveHeapUpAtOnceAndDownSlowly(t *testing.T) {
	const large = 10 * ballastSize
	goal, percent := nextGoal(ballastSize, large)
	if goal != large*growth || percent != 60 {
		t.Errorf("for a large heap, the goal is %v and the percentage %d", goal, percent)
	}
	collections := 0
	for percent = 0; percent != 60; collections++ {
		if goal, percent = nextGoal(goal, ballastSize); percent > mostPercent {
			t.Fatalf("the percentage is %d", percent)
		}
	}
	if collections < 50 || collections > 100 {
		t.Errorf("the goal came down in %d collections", collections)
	}
}
