package main

import (
	"context"
	"fmt"
	"strings"

	goversion "github.com/hashicorp/go-version"

	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/attach"
	"github.com/planbridge/planbridge/cmd/pulumi-resource-planbridge/internal/pin"
	"github.com/planbridge/planbridge/internal/seam"
	"github.com/planbridge/planbridge/prc"
	"github.com/planbridge/planbridge/prc/binary"
)

// source returns the provider, narrowed to the selection. It can be started until release is called.
func (p parameters) source(ctx context.Context) (_ seam.Source, release func(), _ error) {
	provider, release, err := p.provider(ctx)
	return selected{seam.Unseal(provider), p.selection}, release, err
}

func (p parameters) provider(ctx context.Context) (_ prc.Provider, release func(), _ error) {
	switch running, err := attach.Find(p.Address); {
	case err != nil:
		return prc.Provider{}, nil, err
	case running != nil:
		return running.Connect(ctx)
	case p.isUnpinned():
		return prc.Provider{}, nil, fmt.Errorf("%s was added as a running provider, and %s does not name it now; set that, "+
			"or pin an executable with `pulumi install` and then `pulumi up`", p.Address, attach.Variable)
	}
	executable, release, err := p.Executable(ctx)
	return binary.New(executable), release, err
}

// unpinned starts the checksum of a provider that was added while it ran. The process ID follows, since Pulumi keeps
// a package's schema for as long as the parameters are the same.
const unpinned = "running"

const unpinnedWarning = "the package is made of the provider in " + attach.Variable + ", and has no executable of its own. " +
	"Before you commit sdks/, run `pulumi install` without that variable."

func (p parameters) isUnpinned() bool { return strings.HasPrefix(p.Checksum, unpinned+":") }

// pinAddress fetches nothing for a provider that runs already, as Terraform does not: it may have no release yet.
func pinAddress(ctx context.Context, address, version string) (pin.Pin, error) {
	running, err := attach.Find(address)
	if err != nil {
		return pin.Pin{}, err
	}
	if running == nil {
		return pin.Fetch(ctx, address, version)
	}
	p := pin.Pin{Address: strings.ToLower(address), Version: pin.NoVersion, Checksum: fmt.Sprintf("%s:%d", unpinned, running.Pid)}
	if exact, err := goversion.NewSemver(version); err == nil && len(exact.Segments()) == 3 {
		p.Version = exact.String()
	}
	return p, nil
}

func (p *plugin) warnIfAttached() {
	if running, _ := attach.Find(p.chosen.Address); running != nil { // Parameterize has returned any error
		p.warn(fmt.Sprintf("%s is served by the process %d in %s, whatever its version. All providers of this package share that "+
			"process, and so get the settings of the last one.", p.chosen.Name, running.Pid, attach.Variable))
	}
}
