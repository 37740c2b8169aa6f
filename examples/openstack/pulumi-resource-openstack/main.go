// Command pulumi-resource-openstack is a Pulumi provider that embeds Terraform's OpenStack provider.
package main

import (
	"embed"

	"github.com/terraform-provider-openstack/terraform-provider-openstack/v3/openstack"

	"github.com/planbridge/planbridge/bridge"
	"github.com/planbridge/planbridge/bridge/override"
	"github.com/planbridge/planbridge/prc/sdkv2"
)

//go:generate go build -C ../../../cmd/planbridge-examples
//go:generate sh -c "go run . docs \"$(go list -m -f '{{.Dir}}' github.com/terraform-provider-openstack/terraform-provider-openstack/v3)/docs\" --converter ../../../cmd/planbridge-examples/planbridge-examples --index docs/_index.md"

// version is stamped at release, with -ldflags "-X main.version=1.2.3".
var version = "1.0.0"

//go:embed planbridge.lock
var lock string

// The docs are the upstream's text, under its licence, so they are generated and not checked
// in. This pattern lets the provider build without them.
//
//go:embed planbridge.*
var generated embed.FS

var services = []string{
	"bgpvpn", "blockstorage", "compute", "containerinfra", "db", "dns", "fw", "identity", "images", "keymanager", "lb",
	"loadbalancer", "networking", "objectstorage", "orchestration", "sharedfilesystem", "taas", "vpnaas", "workflow",
}

func main() {
	modules := map[string]string{}
	for _, service := range services {
		modules["openstack_"+service+"_"] = service
	}
	docs, _ := generated.ReadFile("planbridge.docs.json") // absent until go generate has run
	bridge.Main(bridge.Package{
		Name:     "openstack",
		Version:  version,
		Upstream: sdkv2.New(openstack.Provider),
		Modules:  modules,
		Resources: map[string]override.Resource{
			"openstack_networking_network_v2": {Fields: map[string]override.Field{
				"name": {AutoName: &override.AutoName{MaxLength: 255}},
			}},
		},
		About: bridge.About{
			DisplayName: "OpenStack",
			Description: "Manages the resources of an OpenStack cloud.",
			License:     "Apache-2.0",
			Attribution: "This package embeds terraform-provider-openstack, which is under the Mozilla Public License 2.0.",
		},
		Lock: lock,
		Docs: string(docs),
	})
}
