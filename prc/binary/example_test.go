package binary_test

import "github.com/planbridge/planbridge/prc/binary"

func ExampleNew() {
	_ = binary.New("terraform-provider-random") // the Upstream of a bridge.Package
}
