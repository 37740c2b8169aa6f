package secrecy

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/tfvalue"
)

// Redacted takes the place of a secret in a message.
const Redacted = "[secret]"

// Redactor keeps the secrets that it has learned out of messages. The zero Redactor knows none, and is
// safe for concurrent use.
type Redactor struct {
	// shared, unless nil, is the provider instance's. It gets all secrets that are long enough to seek,
	// since a provider's log does not say which call a line is for.
	shared *Redactor

	mutex sync.RWMutex
	long  texts
	short map[string]bool
	// withheld are values that may be secret, by the label that takes their place.
	withheld map[string]*texts
}

// ForCall returns a redactor for the messages of one call, which shares what it learns with r.
func (r *Redactor) ForCall() *Redactor { return &Redactor{shared: r} }

// Learn notes a value's secrets. The node may be nil.
func (r *Redactor) Learn(node *shape.Node, v tfvalue.Value) {
	keeper := cmp.Or(r.shared, r)
	long := func(text string) {
		keeper.mutex.Lock()
		defer keeper.mutex.Unlock()
		keeper.long.addWithLines(text)
	}
	finder{key: long, secret: func(text string) {
		long(text)
		r.learnShort(text)
	}}.look(node, v)
}

func (r *Redactor) learnShort(text string) {
	if len(text) >= shortestSought {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.short == nil {
		r.short = map[string]bool{}
	}
	r.short[text] = true
}

// Withhold is for a value that may be secret, though the engine does not say so. The label takes the place
// of its texts, in this redactor's messages only. The label Redacted also hides the short ones.
func (r *Redactor) Withhold(label string, v tfvalue.Value) {
	finder{secret: func(text string) {
		if label == Redacted {
			r.learnShort(text)
		}
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.withheld == nil {
			r.withheld = map[string]*texts{}
		}
		if r.withheld[label] == nil {
			r.withheld[label] = &texts{}
		}
		r.withheld[label].addWithLines(text)
	}}.look(nil, v.WithSecret(true))
}

// addWithLines is for messages, which may quote one line of a secret.
func (t *texts) addWithLines(text string) {
	t.addSecret(text)
	if strings.Contains(text, "\n") {
		for line := range strings.Lines(text) {
			t.add(strings.TrimSpace(line))
		}
	}
}

type labelled struct {
	span
	label string
}

// Redact returns a message with every secret replaced. All are found before any is replaced, since
// replacing one would cut up a longer one around it.
func (r *Redactor) Redact(message string) string { return r.redact(message, r.findShort(message)) }

// RedactOwn is for planbridge's own words. A short secret is in those only by chance, and anybody can look up
// what a mask there stands for, so it stays.
func (r *Redactor) RedactOwn(message string) string { return r.redact(message, nil) }

func (r *Redactor) redact(message string, found []labelled) string {
	found = append(found, r.find(message)...)
	if r.shared != nil {
		found = append(found, r.shared.find(message)...)
	}
	if len(found) == 0 {
		return message
	}
	slices.SortFunc(found, func(a, b labelled) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(b.label, a.label)) })
	var out strings.Builder
	done := 0
	for _, at := range found {
		if at.from >= done {
			out.WriteString(message[done:at.from])
			out.WriteString(at.label)
		}
		done = max(done, at.to)
	}
	out.WriteString(message[done:])
	return out.String()
}

func (r *Redactor) find(message string) (found []labelled) {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	add := func(label string, spans ...span) {
		for _, at := range spans {
			found = append(found, labelled{at, label})
		}
	}
	add(Redacted, r.long.find(message)...)
	for label, values := range r.withheld {
		add(label, values.find(message)...)
	}
	return found
}

func (r *Redactor) findShort(message string) (found []labelled) {
	r.mutex.RLock()
	defer r.mutex.RUnlock()
	for from := 0; len(r.short) > 0 && from < len(message); from++ {
		for to := from + 1; to <= min(len(message), from+shortestSought-1); to++ {
			if r.short[message[from:to]] && !splitsWord(message, from) && !splitsWord(message, to) {
				found = append(found, labelled{span{from, to}, Redacted})
			}
		}
	}
	return found
}

func splitsWord(s string, at int) bool {
	inWord := func(c byte) bool { return c == '_' || '0' <= c && c <= '9' || 'a' <= c|' ' && c|' ' <= 'z' }
	return at > 0 && at < len(s) && inWord(s[at-1]) && inWord(s[at])
}
