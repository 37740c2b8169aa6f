package diag

import (
	"fmt"
	"slices"

	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Walk collects the faults that a check finds on its way through a value. They never quote the value.
type Walk struct {
	tfvalue.Cursor
	Found Diagnostics
}

// Add notes a fault at the present position.
func (w *Walk) Add(format string, args ...any) {
	w.Found = append(w.Found, Diagnostic{Detail: fmt.Sprintf(format, args...), Path: slices.Clone(w.Path), Own: true})
}

// Blame returns faults as an error under one summary, or nil if there are none.
func (ds Diagnostics) Blame(summary string) error {
	if len(ds) == 0 {
		return nil
	}
	for i := range ds {
		ds[i].Summary = summary
	}
	return ds
}
