// Everything that links pulumi-terraform-bridge lives in this module.
module github.com/planbridge/planbridge/peer

go 1.26.6

require (
	github.com/planbridge/planbridge v0.0.0
	github.com/pulumi/pulumi-terraform-bridge/v3 v3.133.0
	github.com/terraform-provider-openstack/terraform-provider-openstack/v3 v3.4.0
	go.opentelemetry.io/otel/bridge/opentracing v1.47.0
)

replace github.com/planbridge/planbridge => ../

// The peer builds only on its own fork of the SDK, and on the Pulumi release that it was made for.
// So planbridge's providers are built in their own modules and run as executables.
replace (
	github.com/hashicorp/terraform-plugin-sdk/v2 => github.com/pulumi/terraform-plugin-sdk/v2 v2.0.0-20260318212141-5525259d096b
	github.com/pulumi/pulumi/sdk/v3 => github.com/pulumi/pulumi/sdk/v3 v3.246.0
)
