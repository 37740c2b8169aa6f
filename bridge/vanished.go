package bridge

import (
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/planbridge/planbridge/prc"
)

const wentWith = "it was deleted along with "

// wentWithParent reads a dependent that was kept in doubt, once the other object has been deleted. Services
// often delete what an object holds along with it, and Terraform may have made this one again.
func (c *resourceCall) wentWithParent(id string, prior prc.Object) (reason string) {
	k := c.server.run.doubtedIn(objectKey{c.shape.Name, id})
	if k == nil || !k.deleted.Load() || !c.readsAsGone(prior) {
		return ""
	}
	return wentWith + k.rootName()
}

// readsAsGone reads an object, and notes if it needs no delete. A read that fails leaves the object as it is.
func (c *resourceCall) readsAsGone(object prc.Object) bool {
	found, err := c.resource.Read(c.ctx, object, 0)
	switch {
	case err != nil:
		return false
	case !found.Exists():
		c.server.run.vanished(c.urn)
		return true
	case c.asSuccessor(found, nil).settings != c.asSuccessor(object, nil).settings:
		c.warn("differs from what the stack stores, perhaps because an object that it refers to was deleted; run `pulumi up --refresh`")
	}
	return false
}

// objectKey follows an object through an alias, which changes its URN in the middle of a run.
type objectKey struct{ typeName, id string }

// doubt notes that a cascade has kept a dependent that it may have had to take.
func (m *runMemory) doubt(dependent objectKey, k *cascade) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.doubts == nil {
		m.doubts = map[objectKey]*cascade{}
	}
	m.doubts[dependent] = k
}

// doubtedIn returns that cascade, or nil.
func (m *runMemory) doubtedIn(dependent objectKey) *cascade {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.doubts[dependent]
}

// vanished notes that a resource's old object needs no delete.
func (m *runMemory) vanished(urn string) { m.edit(urn, func(p *progress) { p.gone = true }) }

// isGone reports whether a resource's old object has vanished.
func (m *runMemory) isGone(urn string) (gone bool) {
	m.edit(urn, func(p *progress) { gone = p.gone })
	return gone
}

// vanishedUnderAlias is for a caller that holds the mutex.
func (m *runMemory) vanishedUnderAlias(outputs *structpb.Struct) bool {
	if len(m.doubts) == 0 {
		return false // nothing was read
	}
	for _, p := range m.resources {
		if p.gone && p.old.outputs != nil && proto.Equal(p.old.outputs, outputs) {
			return true
		}
	}
	return false
}
