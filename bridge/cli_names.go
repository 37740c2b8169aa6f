package bridge

import (
	"errors"
	"fmt"
	"io"

	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/sdknames"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// naming is what the lock command does about the names that break an SDK, and that nothing holds yet.
type naming uint8

const (
	keepNames naming = iota
	mendNames
	// refuseNames keeps a release from having a name that the next lock would change.
	refuseNames
)

// namingFor takes the text of the lock that is to be replaced or checked.
func (s *server) namingFor(before string, check bool) naming {
	switch {
	case !lock.MendsNewNames(before) || !lock.MendsNewNames(s.pkg.Lock), check && s.pkg.Lock == "":
		return keepNames
	case check:
		return refuseNames
	}
	return mendNames
}

// writeLock returns a package's lock, and warns of the names in it that break an SDK.
func writeLock(shapes *shape.Package, names naming, out io.Writer) (string, error) {
	if names != keepNames {
		mended, changes, err := sdknames.Mend(shapes)
		if err != nil {
			return "", err
		}
		if names == refuseNames && len(changes) > 0 {
			printList(out, "The lock command would give these new names others:", sdknames.Lines(changes))
			return "", errors.New("run the lock command, and embed its file, before a release has them")
		}
		printList(out, "These do not get their default names. If a release has one already, keep it with an override:", sdknames.Lines(changes))
		shapes = mended
	}
	whole, err := surface.Of(shapes)
	if err != nil {
		return "", err
	}
	if warning := sdknames.Warning(whole); warning != "" {
		fmt.Fprintln(out, "warning:", warning)
	}
	return lock.Write(shapes)
}
