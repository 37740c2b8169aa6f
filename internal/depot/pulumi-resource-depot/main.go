// The depot plugin. DEPOT_VARIANT=former gives crates their old token, and DEPOT_VARIANT=executable has
// it run a copy of itself as a Terraform provider.
package main

import (
	"os"
	"strconv"

	"github.com/hashicorp/terraform-plugin-sdk/v2/plugin"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/internal/depot"
	"github.com/planbridge/planbridge/prc/binary"
)

func main() {
	if os.Getenv(plugin.Handshake.MagicCookieKey) != "" {
		plugin.Serve(&plugin.ServeOpts{ProviderFunc: depot.Provider})
		return
	}
	_ = os.Setenv(depot.CLIVariable, strconv.Itoa(os.Getppid())) // the name is valid
	pkg := depot.Package()
	switch os.Getenv("DEPOT_VARIANT") {
	case "former":
		pkg.Resources["depot_crate"] = override.Resource{Token: "depot:index/box:Box"}
	case "executable":
		pkg.Upstream = binary.New(os.Args[0])
	}
	bridge.Main(pkg)
}
