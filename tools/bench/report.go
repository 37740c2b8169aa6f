package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/tools/bench/side"
)

// samples are the measurements of one figure.
type samples map[side.Side][]float64

func (m samples) add(s side.Side, value float64) { m[s] = append(m[s], value) }

// quantile is NaN for a side that was not measured, and so is any ratio with it.
func (m samples) quantile(s side.Side, q float64) float64 {
	sorted := slices.Sorted(slices.Values(m[s]))
	if len(sorted) == 0 {
		return math.NaN()
	}
	at := q * float64(len(sorted)-1)
	below, above := sorted[int(at)], sorted[int(math.Ceil(at))]
	return below + (above-below)*(at-math.Floor(at))
}

func (m samples) median(s side.Side) float64 { return m.quantile(s, 0.5) }

func (m samples) over(base samples) samples {
	factors := samples{}
	for s := range m {
		factors.add(s, m.median(s)/base.median(s))
	}
	return factors
}

// cell is the median, with half the distance between the quartiles.
func (m samples) cell(s side.Side, u unit) string {
	text := u.format(m.median(s))
	if len(m[s]) > 2 {
		text += fmt.Sprintf(" ±%.0f%%", 50*(m.quantile(s, 0.75)-m.quantile(s, 0.25))/m.median(s))
	}
	return text
}

// A unit lists its multiples, each 1,000 times the one before.
type unit struct {
	smallest float64
	names    []string
}

var (
	timeUnit   = unit{1e-6, []string{" µs", " ms", " s"}}
	bytesUnit  = unit{1e3, []string{" kB", " MB", " GB"}}
	countUnit  = unit{1, []string{""}}
	factorUnit = unit{1, []string{"×"}}
)

func (u unit) format(value float64) string {
	if math.IsNaN(value) {
		return ""
	}
	value /= u.smallest
	for ; value >= 999.5 && len(u.names) > 1; u.names = u.names[1:] {
		value /= 1000
	}
	decimals := 0
	if u.names[0] != "" && value < 99.95 {
		decimals = min(2, 2-int(math.Log10(max(value, 1))))
	}
	return strconv.FormatFloat(value, 'f', decimals, 64) + u.names[0]
}

// A ratio is a column that divides one side's median by another's.
type ratio struct{ of, to side.Side }

var (
	timesFaster = ratio{side.Peer, side.Planbridge}
	shareOfPeer = ratio{side.Planbridge, side.Peer}
	overFloor   = ratio{side.Planbridge, side.Floor}
	bestCase    = ratio{side.Peer, side.Floor}

	shareOfTerraform = ratio{side.Planbridge, side.Terraform}
	gain             = ratio{side.Before, side.Planbridge}
)

type table struct {
	title  string
	ratios []ratio
	// mean adds the geometric mean of each ratio.
	mean bool
}

var (
	unchangedCalls = &table{"Check + Diff", []ratio{timesFaster, overFloor, bestCase}, true}
	lifecycleCalls = &table{"Create + Update + Delete", []ratio{timesFaster, overFloor, bestCase}, true}
	growth         = &table{title: "Ten times the size"}
	starting       = &table{title: "Start to first Check, 1,500 types", ratios: []ratio{timesFaster}}
	memory         = &table{title: "Peak memory of the plugin", ratios: []ratio{shareOfPeer}}
	stackFiles     = &table{title: "Stack file", ratios: []ratio{shareOfPeer}}
	previews       = &table{title: "No-change preview, CPU with the engine", ratios: []ratio{shareOfPeer, overFloor}}
	shipping       = &table{title: "Shipping", ratios: []ratio{shareOfPeer}}
	aws            = &table{title: "The AWS executable", ratios: []ratio{timesFaster}}
	terraform      = &table{title: "Beside Terraform", ratios: []ratio{shareOfTerraform, gain}}
	imports        = &table{title: "Import, CPU", ratios: []ratio{shareOfTerraform, gain, overFloor}}

	tables = []*table{unchangedCalls, lifecycleCalls, growth, starting, memory, stackFiles, previews, shipping, aws, terraform, imports}
)

type line struct {
	table   *table
	title   string
	unit    unit
	samples samples
}

type report struct {
	lines []line
	// bySize keeps each load's figures for the load of ten times its size.
	bySize map[string][2]samples
}

func (r *report) add(t *table, title string, u unit, m samples) {
	r.lines = append(r.lines, line{t, title, u, m})
}

// note adds a sample to a line, which it begins if need be.
func (r *report) note(t *table, title string, u unit, s side.Side, value float64) {
	i := slices.IndexFunc(r.lines, func(l line) bool { return l.table == t && l.title == title })
	if i < 0 {
		i = len(r.lines)
		r.add(t, title, u, samples{})
	}
	r.lines[i].samples.add(s, value)
}

func (r *report) addGrowth(l load, operation *table, cpu, allocated samples) {
	if r.bySize == nil {
		r.bySize = map[string][2]samples{}
	}
	r.bySize[l.name+operation.title] = [2]samples{cpu, allocated}
	if tenth, ok := r.bySize[l.tenth+operation.title]; ok {
		r.add(growth, l.title+", "+operation.title+": CPU", factorUnit, cpu.over(tenth[0]))
		r.add(growth, l.title+", "+operation.title+": bytes allocated", factorUnit, allocated.over(tenth[1]))
	}
}

func (r *report) print(out io.Writer) {
	for _, t := range tables {
		if lines := slices.DeleteFunc(slices.Clone(r.lines), func(l line) bool { return l.table != t }); len(lines) > 0 {
			printColumns(out, t.columns(lines))
		}
	}
}

// columns returns each column's heading and cells.
func (t *table) columns(lines []line) (columns [][]string) {
	add := func(heading string, cell func(line) string, mean string) {
		column := []string{heading}
		for _, l := range lines {
			column = append(column, cell(l))
		}
		if strings.Join(column[1:], "") == "" {
			return
		}
		if t.mean && len(lines) > 1 {
			column = append(column, mean)
		}
		columns = append(columns, column)
	}
	add(t.title, func(l line) string { return l.title }, "geometric mean")
	for _, s := range allSides {
		add(s.Title(), func(l line) string { return l.samples.cell(s, l.unit) }, "")
	}
	for _, r := range t.ratios {
		of := func(l line) float64 { return l.samples.median(r.of) / l.samples.median(r.to) }
		product := 1.0
		for _, l := range lines {
			product *= of(l)
		}
		add(fmt.Sprint(r.of.Title(), " ÷ ", r.to.Title()), func(l line) string { return factorUnit.format(of(l)) },
			factorUnit.format(math.Pow(product, 1/float64(len(lines)))))
	}
	return columns
}

func printColumns(out io.Writer, columns [][]string) {
	for i := range columns[0] {
		for _, column := range columns {
			fmt.Fprint(out, "| ", column[i], " ")
		}
		if fmt.Fprintln(out, "|"); i == 0 {
			fmt.Fprintln(out, "|---"+strings.Repeat("|--:", len(columns)-1)+"|")
		}
	}
	fmt.Fprintln(out)
}
