package bridge

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/planbridge/planbridge/bridge/internal/mapping"
	"github.com/planbridge/planbridge/bridge/internal/upstreamdocs"
	"github.com/planbridge/planbridge/internal/atomicfile"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

const installConverter = "go install github.com/planbridge/planbridge/cmd/planbridge-examples@latest"

func defineDocs(flags *flag.FlagSet) action {
	file := flags.String("file", "planbridge.docs.json", "the `file` to write")
	converter := flags.String("converter", "", "convert the examples with this `executable`: planbridge-examples, or its path")
	index := flags.String("index", "", "also write the package's first page in the Registry to this `file`, usually docs/_index.md")
	return func(s *server, operands []string, out io.Writer) error {
		shapes, err := s.wholePackage()
		if err != nil {
			return err
		}
		schema, err := s.schemaOf(shapes)
		if err != nil {
			return err
		}
		gathered, err := gatherDocs(shapes, operands[0])
		if err != nil {
			return err
		}
		options := s.docsOptions(shapes)
		if *converter != "" {
			if err := gathered.Convert(context.Background(), *converter, options.Provider, schema); err != nil {
				return fmt.Errorf("the converter %s: %w\nThis installs it:\n  %s", *converter, err, installConverter)
			}
		}
		written := *file
		if *index != "" {
			if err := writeIndex(*index, gathered, schema, options); err != nil {
				return err
			}
			written += " and " + *index
		}
		encoded, err := gathered.Docs.Encode()
		if err != nil {
			return err
		}
		if err := atomicfile.Write(*file, encoded, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(out, "%sWrote %s.\n", gathered.Report, written)
		if *converter == "" && gathered.Report.Examples > 0 {
			fmt.Fprintf(out, "The examples are left out. To convert them, add --converter planbridge-examples, after:\n  %s\n", installConverter)
		}
		return nil
	}
}

func (s *server) docsOptions(shapes *shape.Package) upstreamdocs.Options {
	return upstreamdocs.Options{Name: s.pkg.Name, Provider: mapping.ProviderName(shapes), Address: s.pkg.Address}
}

func gatherDocs(shapes *shape.Package, folder string) (*upstreamdocs.Gathered, error) {
	gathered, err := upstreamdocs.Gather(shapes, os.DirFS(folder))
	if err == nil {
		return gathered, nil
	}
	if unread, ok := errors.AsType[*fs.PathError](err); ok && unread.Path == "." {
		err = unread.Err
	}
	if other := upstreamdocs.Nearby(folder); other != "" && (errors.Is(err, upstreamdocs.ErrNoPages) || errors.Is(err, fs.ErrNotExist)) {
		return nil, fmt.Errorf("the folder %s: %w; did you mean %s?", folder, err, other)
	}
	return nil, fmt.Errorf("the folder %s: %w", folder, err)
}

func writeIndex(file string, gathered *upstreamdocs.Gathered, schema []byte, options upstreamdocs.Options) error {
	page, err := gathered.Index(schema, options)
	if err != nil {
		return err
	}
	if old, _ := os.ReadFile(file); upstreamdocs.IsHandWritten(old) { // one that cannot be read fails below
		return fmt.Errorf("%s is a page that this command did not write; remove it first, or name another file", file)
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(file, page, 0o644)
}
