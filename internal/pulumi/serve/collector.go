package serve

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The SDK makes so much garbage that a small heap would be collected every few requests, and copies a
// large value so often that twice the live heap is a lot. So the collector gets a fixed amount of room,
// and less than its usual share on top.
const (
	ballastSize = 20 << 20
	growth      = 1.6
	// Between two large values, the heap would be given back and faulted in again. It shrinks by only
	// this much in each collection.
	decay = 0.97
	// The runtime applies a percentage to the live heap of the next collection too, which may be far larger.
	mostPercent = 200
)

// ballast is never touched, so it takes no memory, but the collector paces itself as if it did.
var ballast []byte

// paceCollector leaves the collector alone if the operator has set it.
func paceCollector() {
	if ballast == nil && os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, ballastSize)
		keepPace(0)
	}
}

// keepPace sets the heap size for the next collection, and runs again after it.
func keepPace(lastGoal float64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	goal, percent := nextGoal(lastGoal, float64(live[0].Value.Uint64()))
	debug.SetGCPercent(percent)
	runtime.AddCleanup(new(*int), keepPace, goal)
}

func nextGoal(lastGoal, live float64) (goal float64, percent int) {
	live = max(live, ballastSize) // it is zero before the first collection
	goal = max(lastGoal*decay, live*growth)
	return goal, min(int(100*goal/live+0.5)-100, mostPercent)
}
