// Openstack serves the OpenStack provider as a side of the benchmark.
package main

import (
	"github.com/terraform-provider-openstack/terraform-provider-openstack/v3/openstack"

	"github.com/planbridge/planbridge/tools/bench/side"
)

func main() { side.Main("openstack", openstack.Provider) }
