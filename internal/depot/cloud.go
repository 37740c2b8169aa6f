// Package depot is a provider for tests of failure, and the small cloud that it manages. The cloud runs
// in the test's process, which can so inspect it and step in at any point of an operation.
package depot

import (
	"cmp"
	"fmt"
	"maps"
	"net"
	"net/rpc"
	"slices"
	"sync"
	"time"
)

// AddressVariable tells the provider where its cloud listens.
const AddressVariable = "DEPOT_ADDRESS"

// CLIVariable holds the CLI's process ID. The plugin sets it, for itself and an executable that it runs.
const CLIVariable = "DEPOT_CLI"

// Crate is the cloud's one kind of object.
type Crate struct {
	// ID is the Name, which must be free, or else a serial number.
	ID, Name string
	// Slot says which resource of a program the crate is for.
	Slot        string
	Zone, Label string
	// Ready is set by the second half of a create, or by an update.
	Ready bool
}

// Op is what the provider is doing.
type Op string

// The operations that a test can step in on.
const (
	Create Op = "create"
	Update Op = "update"
	Delete Op = "delete"
	// Read has an event only for a crate whose label is Watched.
	Read Op = "read"
)

// Watched is the label of a crate whose reads a test can step in on.
const Watched = "watched"

// Phase is how far an operation has come.
type Phase string

// The phases, in order.
const (
	// Before is when nothing has changed.
	Before Phase = "before"
	// Unanswered is when the cloud has changed, and the provider does not know it yet.
	Unanswered Phase = "unanswered"
	// After is when the provider has the answer, and with it a new crate's ID.
	After Phase = "after"
)

// Event is a point that an operation has reached. The provider waits there for an Order.
type Event struct {
	Op      Op
	Phase   Phase
	Crate   Crate
	Timeout time.Duration
	// Plugin and CLI are process IDs.
	Plugin, CLI int
}

// Order is what the provider does next.
type Order string

// The orders.
const (
	Proceed Order = ""
	Fail    Order = "fail"
	Panic   Order = "panic"
	// Rant fails with 6 MB of text.
	Rant Order = "rant"
	// Hang never returns, whatever becomes of the call's context.
	Hang Order = "hang"
	// AwaitCancel fails when the call's context ends.
	AwaitCancel Order = "await cancel"
	// IgnoreCancel proceeds when the call's context ends.
	IgnoreCancel Order = "ignore cancel"
	// Outlive waits until the CLI is gone, writes to standard error, and proceeds.
	Outlive Order = "outlive"
	// OutliveAndFail fails where Outlive proceeds.
	OutliveAndFail Order = "outlive and fail"
	// Crash ends the process, by a panic on a goroutine of its own.
	Crash Order = "crash"
)

// Cloud holds crates.
type Cloud struct {
	listener net.Listener

	mutex   sync.Mutex
	changed *sync.Cond
	clients int
	crates  map[string]Crate
	serial  int
	hook    func(Event) Order
}

// NewCloud starts an empty cloud on loopback.
func NewCloud() (*Cloud, error) {
	c := &Cloud{crates: map[string]Crate{}}
	c.changed = sync.NewCond(&c.mutex)
	server := rpc.NewServer()
	err := server.RegisterName("Cloud", api{c})
	if err == nil {
		c.listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	if err != nil {
		return nil, err
	}
	go func() {
		for conn, err := c.listener.Accept(); err == nil; conn, err = c.listener.Accept() {
			c.countClient(1)
			go func() {
				server.ServeConn(conn)
				c.countClient(-1)
			}()
		}
	}()
	return c, nil
}

func (c *Cloud) countClient(n int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.clients += n
	c.changed.Broadcast()
}

// Address is the value for AddressVariable.
func (c *Cloud) Address() string { return c.listener.Addr().String() }

// Close stops listening.
func (c *Cloud) Close() { c.listener.Close() }

// AwaitProviders returns when every provider process that was configured has ended.
func (c *Cloud) AwaitProviders() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for c.clients > 0 {
		c.changed.Wait()
	}
}

// On has hook, unless it is nil, give the order at every event. Events come concurrently.
func (c *Cloud) On(hook func(Event) Order) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.hook = hook
}

// Crates returns all crates, by ID.
func (c *Cloud) Crates() []Crate {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.SortedFunc(maps.Values(c.crates), func(a, b Crate) int { return cmp.Compare(a.ID, b.ID) })
}

// Put adds or changes a crate behind the provider's back.
func (c *Cloud) Put(crate Crate) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.crates[crate.ID] = crate
}

// Remove deletes a crate behind the provider's back.
func (c *Cloud) Remove(id string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	delete(c.crates, id)
}

// api is what the provider calls.
type api struct{ *Cloud }

func (a api) Reach(event Event, order *Order) error {
	a.mutex.Lock()
	hook := a.hook
	a.mutex.Unlock()
	if hook != nil {
		*order = hook(event)
	}
	return nil
}

// Read gives a crate with no ID for one that does not exist.
func (a api) Read(id string, found *Crate) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	*found = a.crates[id]
	return nil
}

// Change stores or deletes the event's crate, under a new ID if it is new or has a new name.
func (a api) Change(event Event, id *string) error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	crate := event.Crate
	_, exists := a.crates[crate.ID]
	if _, taken := a.crates[crate.Name]; taken && crate.Name != crate.ID {
		return fmt.Errorf("a crate named %s already exists", crate.Name)
	} else if event.Op == Update && !exists {
		return fmt.Errorf("there is no crate %s", crate.ID)
	}
	delete(a.crates, crate.ID)
	if event.Op != Delete {
		a.serial++
		crate.ID = cmp.Or(crate.Name, crate.ID, fmt.Sprintf("c%04d", a.serial))
		a.crates[crate.ID] = crate
	}
	*id = crate.ID
	return nil
}
