package binary_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"

	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/binary"
)

func ExampleNew() {
	provider := binary.New("terraform-provider-missing") // or the Upstream of a bridge.Package

	// The executable is looked for only when the provider starts.
	_, err := prc.Start(context.Background(), provider)
	fmt.Println(errors.Is(err, exec.ErrNotFound))
	// Output: true
}
