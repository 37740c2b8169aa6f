// Package rollout says what the next update would do to a stack's resources under each lifecycle. It
// makes the calls that a preview makes, on the inputs that the stack has stored.
package rollout

import (
	"context"
	"sync"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
)

// Terraform plans this many resources at once, so providers are written for it.
const parallel = 10

// Provider is the package that the report is about.
type Provider struct {
	// Open returns a new instance that runs on one lifecycle.
	Open func(classic bool) Server
	// Describe returns the zero Type for a token that the package does not have.
	Describe func(token string) Type
}

// Server is one instance of a provider.
type Server interface {
	pulumirpc.ResourceProviderServer
	Close()
}

// Type is what the package knows of a resource type.
type Type struct {
	// Name is Terraform's.
	Name           string
	HasClassicPath bool
	// Held says that the author holds the type on classic.
	Held bool
}

// Plan plans every resource, and calls progress after each.
func (s *Stack) Plan(ctx context.Context, provider Provider, progress func(done, total int)) *Report {
	resources := make([]Resource, len(s.resources))
	byProvider := map[string][]int{}
	for i, r := range s.resources {
		byProvider[r.Provider] = append(byProvider[r.Provider], i)
	}
	var mutex sync.Mutex
	done := 0
	// One provider at a time, as an instance can take hundreds of megabytes.
	for reference, indices := range byProvider {
		classic := newInstance(ctx, provider, true, s.providers[reference])
		planned := newInstance(ctx, provider, false, s.providers[reference])
		var running sync.WaitGroup
		slots := make(chan struct{}, parallel)
		for _, i := range indices {
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				r := s.resources[i]
				resources[i] = Resource{URN: r.URN, Type: r.Type, name: r.Name(), New: planned.plan(ctx, r)}
				if provider.Describe(r.Type).HasClassicPath {
					resources[i].Classic = classic.plan(ctx, r)
				}
				mutex.Lock()
				defer mutex.Unlock()
				done++
				progress(done, len(resources))
			})
		}
		running.Wait()
		classic.close()
		planned.close()
	}
	return newReport(resources, provider.Describe)
}
