// Command pulumi-resource-postgresql is a Pulumi plugin that runs the
// unmodified terraform-provider-postgresql from PATH.
package main

import (
	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/prc/binary"
)

func main() {
	bridge.Main(bridge.Package{Name: "postgresql", Version: "1.26.0", Upstream: binary.New("terraform-provider-postgresql")})
}
