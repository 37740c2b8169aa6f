package pending

import (
	"context"
	"os"
	"slices"
	"sync"
)

// Watch follows a create for the engine whose request it is. Should the engine die, a record says
// first that the create runs and then what it made. Call end with the new ID, or "" if there is none.
func Watch(request context.Context, urn string) (end func(id string, failed bool)) {
	saved := make(chan struct{})
	stop := context.AfterFunc(request, func() {
		Record{URN: urn, PID: os.Getpid()}.save()
		close(saved)
	})
	return func(id string, failed bool) {
		if !stop() {
			<-saved
			if id == "" {
				Settle(urn, "")
			}
		}
		if id != "" {
			Note(request, Record{URN: urn, ID: id, Failed: failed})
		}
	}
}

// Note is for an ID that the engine learns only from the answer to request.
func Note(request context.Context, record Record) {
	if request.Err() != nil {
		record.save()
	} else if journal, ok := request.Value(journalKey{}).(*Journal); ok {
		journal.add(record)
	}
}

// Journal holds the IDs that one engine was told. It never says which of them it has stored, so all
// become records if it dies, and Settle discards those that it had.
type Journal struct {
	mutex     sync.Mutex
	told      []Record
	abandoned bool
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
		record.save()
	} else {
		j.told = append(j.told, record)
	}
}

// Abandon saves the records, the newest and so the least likely to be stored first.
func (j *Journal) Abandon() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.abandoned = true
	for _, record := range slices.Backward(j.told) {
		record.save()
	}
}
