package bridge

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/planbridge/planbridge/internal/atomicfile"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/tf/seam"
)

const defaultLockFile = "planbridge.lock"

func defineLock(flags *flag.FlagSet) action {
	file := flags.String("file", defaultLockFile, "the lock `file`")
	check := flags.Bool("check", false, "write nothing, and fail if programs written for the lock would break")
	from := flags.String("from", "", "take tokens and names from the `schema.json` of a provider built on pulumi-terraform-bridge")
	return func(s *server, _ []string, out io.Writer) error {
		if *check && *from != "" {
			return usageError{errors.New("give --check or --from, not both")}
		}
		text, err := s.todaysLock(*from, out)
		if err != nil {
			return err
		}
		before, err := os.ReadFile(*file)
		if errors.Is(err, fs.ErrNotExist) && (!*check || *file == defaultLockFile) {
			before, err = []byte(s.pkg.Lock), nil
		}
		if err != nil {
			return err
		}
		changes, err := lock.Compare(string(before), text)
		if err != nil {
			return fmt.Errorf("%s: %w", *file, err)
		}
		printList(out, "These changes can break programs:", changes.Breaking)
		if s.pkg.Lock == "" {
			defer fmt.Fprintln(out, "This build has no lock in it. Names are held in place once the file is embedded as Package.Lock.")
		}
		if *check {
			return verdict(changes, out)
		}
		if err := atomicfile.Write(*file, []byte(text), 0o644); err != nil {
			return err
		}
		_, err = fmt.Fprintf(out, "Wrote %s.\n", *file)
		return err
	}
}

// todaysLock checks the provider, and returns the lock of the package as it is or as a peer's schema has it.
func (s *server) todaysLock(peerSchema string, out io.Writer) (string, error) {
	shapes, err := s.wholePackage()
	if err != nil {
		return "", err
	}
	if linter, ok := shapes.Catalog.(seam.Linter); ok {
		if err := linter.Lint(); err != nil {
			return "", fmt.Errorf("the upstream provider fails the SDK's InternalValidate:\n%w", err)
		}
	}
	if peerSchema != "" {
		if shapes, err = seeded(shapes, peerSchema, out); err != nil {
			return "", err
		}
	}
	return lock.Write(shapes)
}

func seeded(shapes *shape.Package, peerSchema string, out io.Writer) (*shape.Package, error) {
	schemaJSON, err := os.ReadFile(peerSchema)
	if err != nil {
		return nil, err
	}
	seed, err := lock.NewSeed(shapes, schemaJSON)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", peerSchema, err)
	}
	printList(out, "Nothing matches these; give each a Token or a Name override, unless the upstream has dropped it:", seed.Unmatched)
	printList(out, "These former tokens are not kept; list a resource's in its Aliases:", seed.Former)
	printList(out, "These were secret and would not be; give each a Secret override:", seed.Exposed)
	rules := shapes.Rules
	rules.Lock = seed
	return shape.NewPackage(shapes.Catalog, rules)
}

func verdict(changes lock.Changes, out io.Writer) error {
	switch {
	case changes.FirstLock:
		return errors.New("there is no lock to check; run the lock command first")
	case len(changes.Breaking) > 0:
		return errors.New("this build can break programs; undo each change with an override, or accept them all with the lock command")
	}
	printList(out, "These are new, and not held in place until the lock command is run:", changes.Added)
	_, err := fmt.Fprintln(out, "Nothing breaks.")
	return err
}

func printList(out io.Writer, heading string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(out, "%s\n  %s\n", heading, strings.Join(items, "\n  "))
	}
}
