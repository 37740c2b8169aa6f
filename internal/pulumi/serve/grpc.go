package serve

import (
	"google.golang.org/grpc"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"
)

// newServer adds the options that save CPU or memory on every request.
func newServer(options ...grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		// A worker keeps its grown stack. When all are busy, a request still gets a goroutine of its own.
		grpc.NumStreamWorkers(2),
		// Fixed windows spare the pings by which gRPC would measure the loopback.
		grpc.StaticStreamWindowSize(16<<20), grpc.StaticConnWindowSize(16<<20),
		grpc.ForceServerCodecV2(unpooled{}),
	)...)
}

// unpooled is gRPC's codec without its pool, which keeps a copy of each large message alive for two
// more collections.
type unpooled struct{}

func (unpooled) Name() string { return "proto" }

func (unpooled) Marshal(message any) (mem.BufferSlice, error) {
	data, err := proto.Marshal(message.(proto.Message))
	return mem.BufferSlice{mem.SliceBuffer(data)}, err
}

func (unpooled) Unmarshal(data mem.BufferSlice, message any) error {
	return proto.Unmarshal(data.Materialize(), message.(proto.Message))
}
