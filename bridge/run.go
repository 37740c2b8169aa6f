package bridge

import (
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/structpb"
)

// runMemory follows one run of the engine, which never says why it makes a call. The order tells:
//
//	a change          Check, Diff, Update
//	a replacement     Check, Diff, Check with no old inputs, and then one of
//	  delete first      a Diff of each dependent with no Check, their Deletes, Delete, Create
//	  create first      Create, and at the end of the run Delete
//
// A trigger skips the first Diff. A taint and --replace also skip the first Check.
type runMemory struct {
	mutex     sync.Mutex
	resources map[string]progress
	// index is nil until a Delete needs it.
	index currentIndex
	// cascade is the replacement whose dependents the engine may be asking about, or nil.
	cascade *cascade
	// doubts has the dependents that a cascade has kept, and may have needed deleted.
	doubts map[objectKey]*cascade
	// renames are the updates so far that give an object another name.
	renames []rename
	// last is the object of the latest Diff. The engine replaces it with no change if a failed run has deleted it.
	last struct {
		urn string
		shown
	}
}

// progress is what a run has shown of one resource.
type progress struct {
	// checked says that a Check has come, so that a Diff is about the program's own inputs.
	checked bool
	// old is the object that is about to change or has been replaced, if the engine has shown it.
	old shown
	// creates says that the resource gets a new object in this run.
	creates bool
	// current, unless nil, is the object that the resource ends this run with.
	current *successor
	// own is the cascade of the resource's own replacement.
	own *cascade
	// gone says that a read has found the old object gone.
	gone bool
}

// shown is an object as the engine stores it.
type shown struct {
	id              string
	inputs, outputs *structpb.Struct
}

func (m *runMemory) edit(urn string, change func(*progress)) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	p := m.resources[urn]
	change(&p)
	if p == (progress{}) {
		delete(m.resources, urn)
		return
	}
	if m.resources == nil {
		m.resources = map[string]progress{}
	}
	m.resources[urn] = p
	m.index.note(urn, p)
}

// begin forgets an earlier run, which an attached server may have served.
func (m *runMemory) begin() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.resources, m.index, m.cascade, m.doubts, m.renames, m.last.urn = nil, nil, nil, nil, nil, ""
}

// checked notes a Check and the inputs that it returns.
func (m *runMemory) checked(req *pulumirpc.CheckRequest, inputs *structpb.Struct) {
	m.edit(req.GetUrn(), func(p *progress) {
		p.checked, p.current, m.cascade = true, nil, nil
		if len(req.GetOlds().GetFields())+len(req.GetOldOutputs().GetFields()) > 0 {
			p.old = shown{inputs: req.GetOlds(), outputs: req.GetOldOutputs()}
		} else {
			if m.last.urn == req.GetUrn() {
				p.old = m.last.shown
			}
			p.own = &cascade{root: req.GetUrn(), old: p.old, inputs: inputs, lost: p.gone}
			m.cascade = p.own
		}
	})
}

// wasChecked reports whether a Check has come for a resource.
func (m *runMemory) wasChecked(urn string) (checked bool) {
	m.edit(urn, func(p *progress) { checked = p.checked })
	return checked
}

// diffed notes the answer to a resource's own Diff.
func (m *runMemory) diffed(req *pulumirpc.DiffRequest, resp *pulumirpc.DiffResponse, held *successor) {
	m.edit(req.GetUrn(), func(p *progress) {
		p.old, p.current = shown{}, nil
		m.last.urn, m.last.shown = req.GetUrn(), shown{req.GetId(), req.GetOldInputs(), req.GetOlds()}
		if resp.GetChanges() == pulumirpc.DiffResponse_DIFF_SOME {
			p.old = m.last.shown
		}
		switch {
		case len(resp.GetReplaces()) == 0:
			if m.endCascade(req.GetUrn()); p.checked {
				p.current = held
			}
		case m.cascade == nil:
			p.own = &cascade{root: req.GetUrn(), old: p.old, inputs: req.GetNews(), lost: p.gone}
			m.cascade = p.own
		}
	})
}

// applying notes the start of a Create or an Update, also in a preview.
func (m *runMemory) applying(urn string, preview bool) {
	m.edit(urn, func(p *progress) {
		m.endCascade(urn)
		left := progress{checked: p.checked, current: p.current, creates: p.own != nil}
		if left.creates && !p.own.deleted.Load() {
			left.old = p.own.old
		}
		// The Delete may have come under an alias, or in a run that failed.
		if left.creates && !preview {
			p.own.deleted.Store(true)
		}
		*p = left
	})
}

// applied notes the object that a Create or an Update has left.
func (m *runMemory) applied(urn string, made *successor) {
	m.edit(urn, func(p *progress) {
		if p.checked {
			p.current = made
		}
	})
}

// deleting notes a Delete, and returns what is known of the resource.
func (m *runMemory) deleting(urn string, outputs *structpb.Struct) (known progress) {
	m.edit(urn, func(p *progress) {
		if m.endCascade(urn); p.own != nil {
			p.own.deleted.Store(true)
		}
		known = *p
		known.gone = p.gone || !p.checked && m.vanishedUnderAlias(outputs)
	})
	return known
}

// deleted notes that a resource has no object left.
func (m *runMemory) deleted(urn string) { m.edit(urn, func(p *progress) { p.current = nil }) }

// endCascade is for a step of the replaced resource itself, which comes after every question.
func (m *runMemory) endCascade(urn string) {
	if m.cascade != nil && m.cascade.root == urn {
		m.cascade = nil
	}
}

// currentCascade returns the open cascade, or else a new one for a resource of another provider instance.
func (m *runMemory) currentCascade() *cascade {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.cascade == nil {
		m.cascade = &cascade{}
	}
	return m.cascade
}
