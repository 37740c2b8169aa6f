package pkgschema_test

import (
	"testing"

	"github.com/planbridge/planbridge/internal/adapter/seamtest"
	"github.com/planbridge/planbridge/internal/clitest"
	"github.com/planbridge/planbridge/internal/pkgschema"
	"github.com/planbridge/planbridge/internal/shape"
	"github.com/planbridge/planbridge/internal/toolchain"
	"github.com/planbridge/planbridge/prc/binary"
)

func BenchmarkAWS(b *testing.B) {
	b.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	b.Setenv("CHECKPOINT_DISABLE", "1")
	provider := binary.New(clitest.Tool(b, toolchain.AWSProvider))
	for b.Loop() {
		p, err := shape.NewPackage(seamtest.Start(b, provider).Catalog, shape.Rules{Name: "aws"})
		clitest.Check(b, err)
		schema, err := pkgschema.Generate(p, pkgschema.Info{})
		clitest.Check(b, err)
		b.ReportMetric(float64(len(schema))/1e6, "MB")
	}
}
