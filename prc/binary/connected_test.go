package binary_test

import (
	"context"
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/binary"
)

func ExampleConnected() {
	// A provider that is started with -debug prints its socket and its protocol.
	conn, err := grpc.NewClient("unix:plugin.sock", grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		fmt.Println(err)
		return
	}
	defer conn.Close()

	_, err = prc.Start(context.Background(), binary.Connected(conn, 4))
	fmt.Println(err)
	// Output: asking the running provider for its schema: protocol 4 has no method GetProviderSchema
}
