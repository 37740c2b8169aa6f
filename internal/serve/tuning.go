package serve

import (
	"os"
	"runtime/debug"

	"google.golang.org/grpc"
)

// The SDK makes so much garbage that a small heap would be collected every few requests, and copies a
// large value so often that twice the live heap is a lot. So the collector gets a fixed amount of room,
// and somewhat less than its usual share on top.
const (
	ballastSize = 16 << 20
	gcPercent   = 75
)

// ballast is never touched, so it takes no memory, but the collector paces itself as if it did.
var ballast []byte

// paceCollector leaves the collector alone if the operator has set it.
func paceCollector() {
	if ballast == nil && os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, ballastSize)
		debug.SetGCPercent(gcPercent)
	}
}

// newServer adds the options that save CPU on every request.
func newServer(options ...grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		// A worker keeps its grown stack. When all are busy, a request still gets a goroutine of its own.
		grpc.NumStreamWorkers(2),
		// Fixed windows spare the pings by which gRPC would measure the loopback.
		grpc.StaticStreamWindowSize(16<<20), grpc.StaticConnWindowSize(16<<20),
	)...)
}
