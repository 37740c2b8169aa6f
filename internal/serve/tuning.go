package serve

import (
	"os"

	"google.golang.org/grpc"
)

// heapRoom is how much garbage may gather beyond what the collector allows by itself. The SDK makes
// so much that a small heap would be collected every few requests.
const heapRoom = 10 << 20

// ballast is never touched, so it takes no memory, but the collector paces itself as if it did. Unlike
// a higher GOGC, this adds a fixed amount to the peak however large the heap grows.
var ballast []byte

// roomForGarbage leaves the collector alone if the operator has set it.
func roomForGarbage() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, heapRoom)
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
