package pending

import (
	"context"
	"os"
	"slices"
	"sync"
)

// Watch follows a create for the engine whose request it is. Should the engine die, a record says that
// the create runs, until end is called.
func Watch(request context.Context, urn string) (end func()) {
	saved := make(chan Record, 1)
	stop := context.AfterFunc(request, func() {
		record, _ := Record{URN: urn, PID: os.Getpid()}.Save() // nobody is left to tell
		saved <- record
	})
	return func() {
		if !stop() {
			(<-saved).Discard()
		}
	}
}

// Note is for an object that the engine learns of only from the answer to request.
func Note(request context.Context, object Object, failed bool) {
	if request.Err() != nil {
		_, _ = object.Record(failed).Save() // nobody is left to tell
	} else if journal, ok := request.Value(journalKey{}).(*Journal); ok {
		journal.add(object.ToldRecord(failed))
	}
}

// BeginChange reports whether the engine still wants a change. If so, the plugin lives until end is called.
func BeginChange(request context.Context) (end func(), wanted bool) {
	journal, ok := request.Value(journalKey{}).(*Journal)
	if !ok {
		return func() {}, true
	}
	journal.mutex.Lock()
	defer journal.mutex.Unlock()
	if journal.abandoned {
		return nil, false
	}
	journal.changes.Add(1)
	return journal.changes.Done, true
}

// Journal holds the IDs that one engine was told. It never says which of them it has stored, so all
// become records if it dies, and Settle discards those that it had.
type Journal struct {
	mutex     sync.Mutex
	told      []Record
	abandoned bool
	changes   sync.WaitGroup
}

type journalKey struct{}

// With returns a context for a request of the journal's engine.
func (j *Journal) With(ctx context.Context) context.Context {
	return context.WithValue(ctx, journalKey{}, j)
}

func (j *Journal) add(record Record) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.abandoned {
		record.Likeness = nil
		_, _ = record.Save() // nobody is left to tell
	} else {
		j.told = append(j.told, record)
	}
}

// Abandon saves the records, the newest and so the least likely to be stored first. It returns when the
// changes that are under way have ended, and left their own.
func (j *Journal) Abandon() {
	j.mutex.Lock()
	j.abandoned = true
	for _, record := range slices.Backward(j.told) {
		_, _ = record.Save() // nobody is left to tell
	}
	j.mutex.Unlock()
	j.changes.Wait()
}
