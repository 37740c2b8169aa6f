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
	"github.com/planbridge/planbridge/internal/seam"
)

const defaultLockFile = "planbridge.lock"

func defineLock(flags *flag.FlagSet) action {
	file := flags.String("file", defaultLockFile, "the lock `file`")
	check := flags.Bool("check", false, "write nothing, and fail if programs written for the lock would break")
	from := flags.String("from", "", "carry over all that a lock can hold from the `schema.json` of a provider built on pulumi-terraform-bridge")
	return func(s *server, _ []string, out io.Writer) error {
		if *check && *from != "" {
			return usageError{errors.New("give --check or --from, not both")}
		}
		before, err := os.ReadFile(*file)
		if errors.Is(err, fs.ErrNotExist) && (!*check || *file == defaultLockFile) {
			before, err = []byte(s.pkg.Lock), nil
		}
		if err != nil {
			return err
		}
		if s.pkg.Lock == "" && *from == "" && lock.Carries(string(before)) {
			return fmt.Errorf("%s carries over what this build lacks, as it has no lock in it; embed the file as Package.Lock", *file)
		}
		text, err := s.todaysLock(*from, s.namingFor(string(before), *check), out)
		if err != nil {
			return err
		}
		changes, err := lock.Compare(string(before), text)
		if err != nil {
			return fmt.Errorf("%s: %w", *file, err)
		}
		printList(out, "These changes can break programs:", changes.Breaking)
		printList(out, "These are now updated in place:", changes.Eased)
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

// todaysLock checks the provider, and returns the lock of the package as it is or as a published schema has it.
func (s *server) todaysLock(peerSchema string, names naming, out io.Writer) (string, error) {
	shapes, err := s.wholePackage()
	if err != nil {
		return "", err
	}
	if linter, ok := shapes.Catalog.(seam.Linter); ok {
		if err := linter.Lint(); err != nil {
			return "", fmt.Errorf("the upstream provider fails the SDK's InternalValidate:\n%w", err)
		}
	}
	if peerSchema == "" {
		return writeLock(shapes, names, out)
	}
	old, err := s.readPublished(peerSchema, out)
	if err != nil {
		return "", err
	}
	shapes, remaining, err := s.seeded(old, shapes)
	if err != nil {
		return "", err
	}
	printFindings(out, remaining)
	return writeLock(shapes, names, out)
}

func verdict(changes lock.Changes, out io.Writer) error {
	switch {
	case changes.FirstLock:
		return errors.New("there is no lock to check; run the lock command first")
	case len(changes.Breaking) > 0:
		return errors.New("this build can break programs; undo each change with an override, or accept them all with the lock command")
	}
	printList(out, "These are new, and not held in place until the lock command is run:", changes.Added)
	if changes.Unrecorded {
		fmt.Fprintln(out, "The lock does not record every ForceNew and default. They are checked once the lock command has been run.")
	}
	_, err := fmt.Fprintln(out, "Nothing breaks.")
	return err
}

func printList(out io.Writer, heading string, items []string) {
	if len(items) > 0 {
		fmt.Fprintf(out, "%s\n  %s\n", heading, strings.Join(items, "\n  "))
	}
}
