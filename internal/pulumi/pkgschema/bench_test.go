package pkgschema_test

import (
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/pulumi/pkgschema"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/binary"
)

func BenchmarkAWS(b *testing.B) {
	b.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	b.Setenv("CHECKPOINT_DISABLE", "1")
	provider := binary.New(clitest.Tool(b, toolchain.AWSProvider))
	for b.Loop() {
		instance, err := seam.Unseal(provider).Start(b.Context(), seam.Options{Log: seam.Discard})
		clitest.Check(b, err)
		b.Cleanup(instance.Close)
		p, err := shape.NewPackage(instance.Catalog, shape.Rules{Name: "aws"})
		clitest.Check(b, err)
		schema, err := pkgschema.Generate(p, pkgschema.Info{})
		clitest.Check(b, err)
		b.ReportMetric(float64(len(schema))/1e6, "MB")
	}
}
