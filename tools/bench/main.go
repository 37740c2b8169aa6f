package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/tools/bench/side"
)

func main() {
	if err := run(os.Args[1:], os.Stdout, os.Stderr); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

var allSides = []side.Side{side.Planbridge, side.Before, side.Terraform, side.Peer, side.Floor, side.Own}

// A bench is one run of the command.
type bench struct {
	sides []side.Side
	// askedRounds is zero if each row is to take its own number, and rounds is that of the current row.
	askedRounds, rounds int
	shrink              int
	before              string
	profiles            string
	scratch             string
	progress            io.Writer

	plugins *builder
	engine  *engine
	report  report
}

// A row measures one thing on every side, and adds it to the report.
type row struct {
	name    string
	measure func(*bench) error
	rounds  int
}

// How many samples a row takes, by what one costs.
const (
	cheap  = 5
	costly = 3
	once   = 1
)

func allRows() []row {
	return slices.Concat(callRows(), []row{{"start", (*bench).start, cheap}, {"resources", (*bench).resources, costly}},
		stackRows(), []row{
			{"openstack/size", (*bench).size, once}, {"openstack/build", (*bench).coldBuild, once},
			{"aws", (*bench).awsBridges, once},
			{"terraform/strings", (*bench).randomStrings, costly}, {"terraform/aws", (*bench).awsPreview, cheap},
		}, importRows())
}

func run(args []string, out, progress io.Writer) error {
	b := &bench{progress: progress, sides: allSides}
	flags, rows := flag.NewFlagSet("bench", flag.ContinueOnError), allRows()
	flags.SetOutput(progress)
	flags.Func("rows", "measure only the rows that this `regexp` matches", func(text string) error {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return err
		}
		if rows = slices.DeleteFunc(rows, func(r row) bool { return !pattern.MatchString(r.name) }); len(rows) == 0 {
			return errors.New("it matches no row; see -list")
		}
		return nil
	})
	flags.Func("sides", "a `list` out of planbridge,before,terraform,pulumi-terraform-bridge,floor,own (default all)", b.setSides)
	flags.StringVar(&b.before, "before", "", "the `commit` whose no-code plugin is the side \"before\" of the terraform and import rows")
	flags.Func("rounds", "`number` of samples of each figure that has several (default 5, 3 or 1, by the row's cost)", func(text string) (err error) {
		if b.askedRounds, err = strconv.Atoi(text); err != nil || b.askedRounds < 1 {
			return errors.New("it must be a number of at least 1")
		}
		return nil
	})
	flags.IntVar(&b.shrink, "shrink", 1, "divide sizes and counts by this, to try the benchmark out")
	flags.StringVar(&b.profiles, "profile", "", "write CPU profiles to this `folder`: the plugin's in the calls rows, "+
		"but not pulumi-terraform-bridge's, and the engine's in the terraform rows")
	list := flags.Bool("list", false, "list the rows")
	switch err := flags.Parse(args); {
	case err != nil:
		return err
	case flags.NArg() > 0:
		return fmt.Errorf("unexpected argument %q; choose rows with -rows", flags.Arg(0))
	case b.shrink < 1:
		return errors.New("-shrink must be at least 1")
	case b.before == "" && len(b.sides) < len(allSides) && slices.Contains(b.sides, side.Before):
		return errors.New("the side \"before\" needs a commit; give it with -before")
	case *list:
		for _, r := range rows {
			fmt.Fprintln(out, r.name)
		}
		return nil
	}
	if b.before == "" {
		b.sides = slices.DeleteFunc(slices.Clone(b.sides), func(s side.Side) bool { return s == side.Before })
	}
	defer b.report.print(out) // also after a failure: the rows before it took minutes
	return b.measure(rows)
}

func (b *bench) setSides(list string) error {
	b.sides = nil
	for name := range strings.SplitSeq(list, ",") {
		i := slices.IndexFunc(allSides, func(s side.Side) bool { return name == string(s) || name == s.Title() })
		if i < 0 || slices.Contains(b.sides, allSides[i]) {
			return fmt.Errorf("%q is not a side, or is given twice", name)
		}
		b.sides = append(b.sides, allSides[i])
	}
	return nil
}

func (b *bench) measure(rows []row) (err error) {
	if err := adoptOrphans(); err != nil {
		return err
	}
	if b.plugins, err = newBuilder(); err != nil {
		return err
	}
	if b.profiles != "" { // the CLI runs in another folder
		if b.profiles, err = filepath.Abs(b.profiles); err != nil {
			return err
		}
		if err := os.MkdirAll(b.profiles, 0o755); err != nil {
			return err
		}
	}
	if b.scratch, err = os.MkdirTemp("", "planbridge-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	if b.engine, err = startEngine(); err != nil {
		return err
	}
	defer b.engine.Stop()
	for _, r := range rows {
		fmt.Fprintln(b.progress, "measuring", r.name)
		b.rounds = cmp.Or(b.askedRounds, r.rounds)
		if err := r.measure(b); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

// among returns the chosen sides that a row can measure.
func (b *bench) among(possible ...side.Side) []side.Side {
	return slices.DeleteFunc(possible, func(s side.Side) bool { return !slices.Contains(b.sides, s) })
}

// plugged returns the chosen sides that serve the workloads as a plugin.
func (b *bench) plugged() []side.Side {
	return b.among(side.Planbridge, side.Peer, side.Floor, side.Own)
}

func (b *bench) shrunk(n int) int { return max(1, n/b.shrink) }

func (b *bench) folder(parts ...string) string {
	return filepath.Join(b.scratch, strings.Join(parts, "-"))
}

// each does something for every side, and names the side in an error.
func each(sides []side.Side, do func(side.Side) error) error {
	for _, s := range sides {
		if err := do(s); err != nil {
			return fmt.Errorf("%s: %w", s.Title(), err)
		}
	}
	return nil
}

// interleave lets the sides take turns, a different one first in each round, so that other load on
// the machine falls on all alike.
func (b *bench) interleave(sides []side.Side, sample func(side.Side) error) error {
	for round := range b.rounds {
		first := round % max(1, len(sides))
		if err := each(slices.Concat(sides[first:], sides[:first]), sample); err != nil {
			return err
		}
	}
	return nil
}
