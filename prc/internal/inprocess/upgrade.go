package inprocess

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5to6server"
)

// Upgrade presents a protocol 5 server as a protocol 6 one.
func Upgrade(ctx context.Context, old tfprotov5.ProviderServer) (tfprotov6.ProviderServer, error) {
	return tf5to6server.UpgradeServer(ctx, func() tfprotov5.ProviderServer { return old })
}
