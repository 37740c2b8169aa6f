package protocol_test

import (
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

	"github.com/planbridge/planbridge/prc/protocol"
)

func ExampleNew5() {
	var newProvider func() provider.Provider // the provider's own

	// The Upstream of a bridge.Package:
	_ = protocol.New5(func() tfprotov5.ProviderServer { return providerserver.NewProtocol5(newProvider())() })
}

func ExampleNew6() {
	var newProvider func() provider.Provider // the provider's own

	// The Upstream of a bridge.Package:
	_ = protocol.New6(func() tfprotov6.ProviderServer { return providerserver.NewProtocol6(newProvider())() })
}

func ExampleNewMux() {
	var ( // the provider's own
		newSDK       func() *schema.Provider
		newFramework func(primary *schema.Provider) provider.Provider
	)

	// The Upstream of a bridge.Package:
	_ = protocol.NewMux(newSDK, func(primary *schema.Provider) tfprotov6.ProviderServer {
		return providerserver.NewProtocol6(newFramework(primary))()
	})
}
