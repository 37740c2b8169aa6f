package bridge

import (
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// warnOfEarlyRead is for a function that has failed. Terraform puts off a data source that depends on a pending
// change. Here only the program can: the engine refuses an unknown result, and an empty one would preview as nulls.
func (c *call) warnOfEarlyRead(req *pulumirpc.InvokeRequest, function *shape.Shape) {
	if req.GetPreview() && function.Kind == shape.DataSource {
		c.warn(c.subject + " is read in the preview, as its arguments are known. If it looks for something that this update " +
			"has yet to create or change, run `pulumi up --skip-preview`. To have it wait for a resource's create, call its Output " +
			`form with the dependsOn option or, in YAML, write an argument as {fn::select: [0, [VALUE, "${RESOURCE.id}"]]}`)
	}
}
