// Package sdktest checks our package schemas with Pulumi's own binder and SDK generators. It is a
// module of its own because providers must not depend on pulumi/pkg.
package sdktest
