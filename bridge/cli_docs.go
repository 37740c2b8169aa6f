package bridge

import (
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs"
	"github.com/planbridge/planbridge/internal/atomicfile"
)

func defineDocs(flags *flag.FlagSet) action {
	file := flags.String("file", "planbridge.docs.json", "the `file` to write")
	return func(s *server, operands []string, out io.Writer) error {
		shapes, err := s.wholePackage()
		if err != nil {
			return err
		}
		docs, coverage, err := upstreamdocs.Gather(shapes, os.DirFS(operands[0]))
		if err != nil {
			return fmt.Errorf("the folder %s: %w", operands[0], err)
		}
		encoded, err := docs.Encode()
		if err != nil {
			return err
		}
		if err := atomicfile.Write(*file, encoded, 0o644); err != nil {
			return err
		}
		_, err = fmt.Fprintf(out, "Wrote %s. With it, %d of %d inputs have a description.\n", *file, coverage.Described, coverage.Inputs)
		return err
	}
}
