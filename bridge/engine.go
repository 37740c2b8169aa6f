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

// oldestSafeCLI is the first that remembers a resource's import ID through every update. An older one takes
// the import option for a second object in its next run, imports that, and deletes the first, which is the same.
const oldestSafeCLI = "3.252.0"

// engine is what Configure learns of the CLI that drives this run.
type engine struct {
	mutex sync.Mutex
	// provider is the ID of the provider's own resource, or "" from a CLI that does not send it.
	provider string
	age      cliAge
	// imports has, by URN, this run's imports by an ID that is not the object's own.
	imports map[string]importIDs
}

type importIDs struct{ given, own string }

type cliAge int

const (
	safeCLI cliAge = iota // also a caller that is no CLI
	oldCLI
	// ancientCLI cannot be asked for its version, and may send no status address with its requests.
	ancientCLI
)

func (e *engine) isAncient() bool {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.age == ancientCLI
}

func (e *engine) providerID() string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.provider
}

// meetEngine begins a run, and warns of a CLI that is too old.
func (s *server) meetEngine(ctx context.Context, req *pulumirpc.ConfigureRequest) {
	age := askAge(ctx, s.log.Engine())
	if age != safeCLI {
		s.log.Say(pulumirpc.LogSeverity_WARNING, "", "this Pulumi CLI is older than "+oldestSafeCLI+", the oldest that is safe "+
			"with the provider "+s.pkg.Name+"; upgrade it. Until then, remove each import option once it has been applied, "+
			"as this CLI may import the object again and try to delete it; read timeouts and refreshes before updates may be ignored")
		s.log.Flush()
	}
	s.failedCreates.Clear()
	s.engine.mutex.Lock()
	defer s.engine.mutex.Unlock()
	s.engine.provider, s.engine.age, s.engine.imports = req.GetId(), age, map[string]importIDs{}
}

// askAge asks, since no request carries the CLI's version. An engine that cannot be reached gets the
// benefit of the doubt.
func askAge(ctx context.Context, client pulumirpc.EngineClient) cliAge {
	if client == nil {
		return safeCLI
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	_, err := client.RequirePulumiVersion(ctx, &pulumirpc.RequirePulumiVersionRequest{PulumiVersionRange: ">=" + oldestSafeCLI})
	if strings.Contains(status.Convert(err).Message(), "does not satisfy") {
		return oldCLI
	}
	if status.Code(err) == codes.Unimplemented {
		// Every CLI of that age answers this, and a test's stand-in for an engine does not.
		if _, err := client.GetRootResource(ctx, &pulumirpc.GetRootResourceRequest{}); err == nil {
			return ancientCLI
		}
	}
	return safeCLI
}

// noteImported is for an object that a Read has found by an ID that the user gave.
func (c *resourceCall) noteImported(givenID, ownID string) {
	e := &c.server.engine
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if e.age != safeCLI && givenID != ownID {
		e.imports[c.urn] = importIDs{givenID, ownID}
	}
}

// importedAs returns the other ID by which an old CLI has imported an object in this run, or "".
func (c *resourceCall) importedAs(ownID string) string {
	e := &c.server.engine
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if ids := e.imports[c.urn]; ids.own == ownID {
		return ids.given
	}
	return ""
}

// refuseUpdateAfterImport keeps an old CLI from forgetting the import ID. An update in a later run shows
// nothing of the import, so there sparesImported has to do.
func (c *resourceCall) refuseUpdateAfterImport(ownID string) error {
	givenID := c.importedAs(ownID)
	if givenID == "" {
		return nil
	}
	return fmt.Errorf("this object was imported as %q, and its own ID is %q. A Pulumi CLI older than %s that updates it now "+
		"will try to delete it in the next run. Upgrade the CLI; or import it with the inputs that it has, remove the import "+
		"option, and change it afterwards", givenID, ownID, oldestSafeCLI)
}

// sparesImported reports a Delete of the object that an old CLI has just imported again. That must succeed
// and do nothing: after an error, the next run would send it with no import before it.
func (c *resourceCall) sparesImported(ownID string) bool {
	givenID := c.importedAs(ownID)
	if givenID != "" {
		c.warn(fmt.Sprintf("the object was not deleted, as it is the one that was just imported as %q. A Pulumi CLI older than %s "+
			"takes them for two. Remove the import option", givenID, oldestSafeCLI))
	}
	return givenID != ""
}
