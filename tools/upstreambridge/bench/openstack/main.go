// Openstack serves the OpenStack provider.
package main

import (
	_ "embed"

	"github.com/terraform-provider-openstack/terraform-provider-openstack/v3/openstack"

	"github.com/planbridge/planbridge/tools/upstreambridge/bench/bridged"
)

// These files are empty. The benchmark generates them, and builds with an overlay.
var (
	//go:embed openstack-schema.json
	packageSchema []byte
	//go:embed openstack-metadata.json
	metadata []byte
)

func main() { bridged.Main("openstack", openstack.Provider(), packageSchema, metadata) }
