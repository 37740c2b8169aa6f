package check

import (
	"slices"

	"github.com/planbridge/planbridge/internal/tf/diag"
	"github.com/planbridge/planbridge/internal/tf/tfschema"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Result returns where the state after an apply contradicts the plan. Only what the plan left
// unknown may differ.
func Result(planned, actual tfvalue.Value) diag.Diagnostics {
	var w walk
	w.result(planned, actual)
	return w.Found
}

// fulfils reports whether actual is one of the values that planned stands for.
func fulfils(planned, actual tfvalue.Value) bool { return len(Result(planned, actual)) == 0 }

func (w *walk) result(planned, actual tfvalue.Value) {
	planned, actual = planned.Concrete(), actual.Concrete()
	switch {
	case planned.IsUnknown() || planned.Equal(actual):
	case planned.Kind() == tfschema.Set && actual.Kind() == tfschema.Set:
		if actual.Len() > planned.Len() || !setFulfils(planned, actual) {
			w.Add("the elements are not those that were planned")
		}
	case planned.Kind() != actual.Kind() || planned.Len() == 0 || planned.Len() != actual.Len() ||
		!slices.Equal(planned.Keys(), actual.Keys()):
		w.Add("the value is not the one that was planned")
	default:
		for i, elem := range planned.Elems() {
			w.Enter(planned.StepTo(i))
			w.result(elem, actual.At(i))
			w.Leave()
		}
	}
}

// setFulfils asks only that every element has a counterpart, since unknown ones can turn out equal.
func setFulfils(planned, actual tfvalue.Value) bool {
	explained := make([]bool, actual.Len())
	pool := tfvalue.PoolOf(actual)
	for i, want := range planned.Elems() {
		if i > 0 && want.Equal(planned.At(i-1)) {
			continue
		}
		found := false
		for j := range pool.Holding(want) {
			if (!found || !explained[j]) && fulfils(want, actual.At(j)) {
				found, explained[j] = true, true
			}
		}
		if !found {
			return false
		}
	}
	return !slices.Contains(explained, false)
}
