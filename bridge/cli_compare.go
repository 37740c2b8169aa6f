package bridge

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/planbridge/planbridge/bridge/internal/compare"
	"github.com/planbridge/planbridge/internal/pulumi/lock"
	"github.com/planbridge/planbridge/internal/pulumi/published"
	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

func defineCompare(*flag.FlagSet) action {
	return func(s *server, operands []string, out io.Writer) error {
		shapes, err := s.wholePackage()
		if err != nil {
			return err
		}
		old, err := s.readPublished(operands[0], out)
		if err != nil {
			return err
		}
		findings, err := s.compareWith(old, shapes)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(findings, breaks) {
			printFindings(out, findings)
			_, err := fmt.Fprintln(out, "Nothing breaks.")
			return err
		}
		_, remaining, err := s.seeded(old, shapes)
		if err != nil {
			return err
		}
		printCarried(out, findings, remaining)
		return errors.New("this build can break programs that were written for " + operands[0])
	}
}

// readPublished reads a package schema, and the old bridge's metadata if that lies beside it.
func (s *server) readPublished(file string, out io.Writer) (*published.Schema, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	schema, err := published.Read(s.pkg.Name, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	file = filepath.Join(filepath.Dir(file), published.MetadataFile)
	if text, err = os.ReadFile(file); errors.Is(err, fs.ErrNotExist) {
		return schema, nil
	} else if err != nil {
		return nil, err
	}
	if err := schema.AddMetadata(text); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	_, err = fmt.Fprintf(out, "Terraform's names are taken from %s.\n", file)
	return schema, err
}

// compareWith reads our side from the very schema that SDKs are generated from.
func (s *server) compareWith(old *published.Schema, shapes *shape.Package) ([]*compare.Finding, error) {
	text, err := s.schemaOf(shapes)
	if err != nil {
		return nil, err
	}
	now, err := published.Read(s.pkg.Name, text)
	if err != nil {
		return nil, err
	}
	return compare.Schemas(old, compare.Build{
		Shapes: shapes, Schema: now,
		PlainDataSources: s.pkg.PlainDataSources, ChoseOrder: s.pkg.CreateFirst || s.pkg.CreateFirstUnlessNamed,
	})
}

// seeded returns the package with all that a lock can take over from an old schema, and the differences that remain.
func (s *server) seeded(old *published.Schema, shapes *shape.Package) (*shape.Package, []*compare.Finding, error) {
	seed, err := lock.NewSeed(shapes, old)
	if err != nil {
		return nil, nil, err
	}
	rules := shapes.Rules
	rules.Lock = seed
	// The seed starts with the names. What is carried can bring more to light, as a deprecated copy does its fields.
	const rounds = 2
	for round := 0; ; round++ {
		if shapes, err = shape.NewPackage(shapes.Catalog, rules); err != nil {
			return nil, nil, err
		}
		findings, err := s.compareWith(old, shapes)
		if err != nil || round == rounds {
			return shapes, findings, err
		}
		for _, f := range findings {
			f.CarryInto(seed)
		}
	}
}

func breaks(f *compare.Finding) bool { return f.Breaks }

// printCarried puts first the findings that a seeded lock would end.
func printCarried(out io.Writer, findings, remaining []*compare.Finding) {
	remains := map[string]bool{}
	for _, f := range remaining {
		remains[f.Change] = true
	}
	var carried []string
	rest := slices.DeleteFunc(slices.Clone(findings), func(f *compare.Finding) bool {
		ends := f.Breaks && !remains[f.Change]
		if ends {
			carried = append(carried, wording(f))
		}
		return ends
	})
	printList(out, "These can break programs. `lock --from` carries each over, or the override below it mends it:", carried)
	printFindings(out, rest)
}

func printFindings(out io.Writer, findings []*compare.Finding) {
	listed := map[bool][]string{}
	for _, f := range findings {
		listed[f.Breaks] = append(listed[f.Breaks], wording(f))
	}
	printList(out, "These can break programs, and a lock cannot hold them. Below each is its mend:", listed[true])
	printList(out, "Programs may notice these, and keep working:", listed[false])
}

func wording(f *compare.Finding) string { return f.Change + "\n      " + f.Mend }
