package crosstest_test

import (
	"testing"

	"github.com/planbridge/planbridge/crosstest"
)

func ExampleRun() {
	_ = func(t *testing.T) { // TestBox
		crosstest.Run(t, crosstest.Case{
			Package: box("1.0.0", nil), Resource: "x_box",
			Steps: []crosstest.Step{{HCL: `size = 1`}, {HCL: `size = unknown(2)`}, {Refresh: true}},
		})
	}
}

func ExampleRunUpgrade() {
	_ = func(t *testing.T) { // TestBoxUpgrade
		crosstest.RunUpgrade(t, crosstest.Upgrade{
			Package: box("1.1.0", nil), Resource: "x_box", HCL: `size = 1`, Recordings: "testdata/box",
		})
	}
}
