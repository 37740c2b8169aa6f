package bridge

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// oldestSafeCLI is the first that remembers a resource's import ID through an update in the run that imports it.
const oldestSafeCLI = "3.252.0"

// engine is what Configure learns of the CLI that drives this run.
type engine struct {
	mutex sync.Mutex
	// provider is the ID of the provider's own resource, or "" from a CLI that does not send it.
	provider string
	isOld    bool
	// importedAs has, by URN, the ID that an object was imported by in this run, where its own is another.
	importedAs map[string]string
}

func (e *engine) providerID() string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.provider
}

// meetEngine begins a run, and warns of a CLI that is too old.
func (s *server) meetEngine(ctx context.Context, req *pulumirpc.ConfigureRequest) {
	old := isTooOld(ctx, s.log.Engine())
	if old {
		s.log.Say(pulumirpc.LogSeverity_WARNING, "", "this Pulumi CLI is older than "+oldestSafeCLI+", the oldest that is safe "+
			"with the provider "+s.pkg.Name+"; upgrade it. Until then, an update in the run that imports an object is refused "+
			"where it would lose the object, and read timeouts and refreshes before updates may be ignored")
		s.log.Flush()
	}
	s.failedCreates.Clear()
	s.engine.mutex.Lock()
	defer s.engine.mutex.Unlock()
	s.engine.provider, s.engine.isOld, s.engine.importedAs = req.GetId(), old, map[string]string{}
}

// isTooOld asks, since no request carries the CLI's version. An engine that cannot be reached gets the
// benefit of the doubt.
func isTooOld(ctx context.Context, client pulumirpc.EngineClient) bool {
	if client == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_, err := client.RequirePulumiVersion(ctx, &pulumirpc.RequirePulumiVersionRequest{PulumiVersionRange: ">=" + oldestSafeCLI})
	return status.Code(err) == codes.Unimplemented || strings.Contains(status.Convert(err).Message(), "does not satisfy")
}

// noteImported is for an object that a Read has found by an ID that the user gave.
func (c *resourceCall) noteImported(givenID, ownID string) {
	e := &c.server.engine
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.isOld && givenID != ownID {
		e.importedAs[c.urn] = givenID
	}
}

// refuseUpdateAfterImport keeps an old CLI from forgetting the import ID. Its next run would take the import
// option for a second object, import that, and delete the first, which is the same.
func (c *resourceCall) refuseUpdateAfterImport(ownID string) error {
	e := &c.server.engine
	e.mutex.Lock()
	defer e.mutex.Unlock()
	givenID, imported := e.importedAs[c.urn]
	if !imported {
		return nil
	}
	return fmt.Errorf("this object was imported as %q, and its own ID is %q. A Pulumi CLI older than %s that updates it in "+
		"the same run deletes it in the next. Upgrade the CLI; or import it with the inputs that it has, remove the import "+
		"option, and change it afterwards", givenID, ownID, oldestSafeCLI)
}
