package sdktest

// The typed Go program is built with this module's requirements, so they must cover its imports.
import (
	_ "github.com/pulumi/pulumi/sdk/v3/go/auto"
	_ "github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"
)
