package standin

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/planbridge/planbridge/crosstest/internal/replay"
)

// progressEvery is how often the counts so far are printed.
const progressEvery = 10 * time.Second

// tally counts the steps, and shows each difference as it is found.
type tally struct {
	// progress takes the counts so far, and out the rest.
	out, progress io.Writer

	lock             sync.Mutex
	compared, differ int
	reasons          map[string]int
	failures         []error
	shown            time.Time
}

func newTally(streams Streams) *tally {
	return &tally{out: streams.Out, progress: streams.Err, reasons: map[string]int{}}
}

// add counts a step that differs as compared, whatever was left out of it.
func (t *tally) add(v replay.Verdict) {
	t.lock.Lock()
	defer t.lock.Unlock()
	switch {
	case v.Idle:
		return
	case len(v.Differences) > 0:
		t.compared, t.differ = t.compared+1, t.differ+1
		fmt.Fprintln(t.out, v.Failure())
	case v.NotCompared != "":
		t.reasons[v.NotCompared]++
	default:
		t.compared++
	}
	if time.Since(t.shown) >= progressEvery {
		fmt.Fprintf(t.progress, "crosstest: so far %s\n", t.counts())
		t.shown = time.Now()
	}
}

// fail notes an error of the run itself, if there is one.
func (t *tally) fail(err error) {
	if err != nil {
		t.lock.Lock()
		defer t.lock.Unlock()
		t.failures = append(t.failures, err)
		t.reasons["crosstest has failed"]++
	}
}

func (t *tally) counts() string {
	left := 0
	for _, n := range t.reasons {
		left += n
	}
	return fmt.Sprintf("%d compared, %d differ, %d not compared", t.compared, t.differ, left)
}

// close prints the reasons and the last line, and reports whether all is well. Remark, unless empty, is what is not.
func (t *tally) close(remark string) bool {
	t.lock.Lock()
	defer t.lock.Unlock()
	for _, err := range t.failures {
		fmt.Fprintln(t.out, "crosstest:", err)
	}
	for _, reason := range slices.SortedFunc(maps.Keys(t.reasons), func(a, b string) int {
		return cmp.Or(t.reasons[b]-t.reasons[a], cmp.Compare(a, b))
	}) {
		fmt.Fprintf(t.out, "not compared (%d): %s\n", t.reasons[reason], reason)
	}
	switch {
	case remark != "":
		fmt.Fprintf(t.out, "%s; %s\n", t.counts(), remark)
	case t.compared+len(t.reasons) == 0:
		fmt.Fprintf(t.out, "%s; Terraform gave no provider any work (acceptance tests need TF_ACC=1)\n", t.counts())
	default:
		fmt.Fprintln(t.out, t.counts())
	}
	return remark == "" && t.differ+len(t.failures) == 0
}
