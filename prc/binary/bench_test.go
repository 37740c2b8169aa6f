package binary_test

import (
	"testing"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc/binary"
	"github.com/planbridge/planbridge/prc/internal/seamtest"
)

// BenchmarkAWSCatalog reads the AWS executable's schema. It never configures the provider.
func BenchmarkAWSCatalog(b *testing.B) {
	source := binary.New(seamtest.Must(toolchain.AWSProvider.Path()))
	b.Setenv("AWS_EC2_METADATA_DISABLED", "true")
	b.Setenv("CHECKPOINT_DISABLE", "1")
	describe := func(b *testing.B, every bool) {
		p := seamtest.Start(b, source)
		defer p.Close()
		p.Root("aws_s3_bucket")
		for _, mode := range []seam.Mode{seam.Managed, seam.Data, seam.Ephemeral} {
			for _, name := range p.Catalog.Names(mode) {
				if every {
					seamtest.Must(p.Catalog.Schema(mode, name))
				}
			}
		}
	}
	b.Run("first run, one type", func(b *testing.B) {
		for b.Loop() {
			emptyCache(b)
			describe(b, false)
		}
	})
	emptyCache(b)
	describe(b, false)
	for name, every := range map[string]bool{"cached, one type": false, "cached, every type": true} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				describe(b, every)
			}
		})
	}
}
