package lock

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// Shorten returns the lines of a package's lock that depart from the defaults, as a lock that gives the
// same names, and what Write returns under it. Short is empty where the defaults give every name.
func Shorten(p *shape.Package) (short, whole string, err error) {
	wanted, err := Write(p)
	if err != nil || p.Rules.Lock == nil {
		return "", wanted, err
	}
	s := shortener{kept: map[key]map[place]bool{}}
	if s.want, err = Parse(wanted); err != nil {
		return "", "", err
	}
	// Holding one name can take it from another field, which then has to be held too.
	for {
		if whole, err = writeUnder(p, short); err != nil || whole == wanted {
			return short, whole, err
		}
		longer, err := s.extend(whole)
		if err != nil || longer == short {
			return short, whole, err
		}
		short = longer
	}
}

func writeUnder(p *shape.Package, text string) (_ string, err error) {
	rules := p.Rules
	if rules.Lock, err = Parse(text); err != nil {
		return "", err
	}
	if p, err = shape.NewPackage(p.Catalog, rules); err != nil {
		return "", err
	}
	return Write(p)
}

// place names a line of a section.
type place struct{ object, attribute string }

type shortener struct {
	want *File
	kept map[key]map[place]bool
}

// extend keeps each wanted line that the text has otherwise, and returns the lock of all that are kept so far.
func (s shortener) extend(gotText string) (string, error) {
	got, err := Parse(gotText)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, wanted := range s.want.sections {
		other := got.byKey[wanted.key] // both describe one catalog
		want, wantErr := s.want.read(wanted)
		have, haveErr := got.read(other)
		if err := errors.Join(wantErr, haveErr); err != nil {
			return "", err
		}
		d := departures{want, have, map[[2]string]bool{}, map[place]bool{}}
		maps.Copy(d.lines, s.kept[wanted.key])
		if d.find("", "") || wanted.token != other.token || s.kept[wanted.key] != nil {
			s.kept[wanted.key] = d.lines
			text.WriteString(wanted.heading(wanted.token, "") + "\n")
			d.write(&text)
		}
	}
	if text.Len() == 0 {
		return "", nil
	}
	return firstLine + "\n" + text.String(), nil
}

// departures gathers the lines of one section that have to be kept.
type departures struct {
	want, got objects
	// differs remembers the answers of find.
	differs map[[2]string]bool
	lines   map[place]bool
}

// find keeps the lines of an object that differ, and those that lead to one that does.
func (d departures) find(want, got string) bool {
	pair := [2]string{want, got}
	if differs, known := d.differs[pair]; known {
		return differs
	}
	d.differs[pair] = false
	for _, w := range d.want[want] {
		var g field
		if i := indexOf(d.got[got], w.attribute); i >= 0 {
			g = d.got[got][i]
		}
		if w.object() != "" && d.find(w.object(), g.object()) || w.name != g.name || w.typ != g.typ {
			d.lines[place{want, w.attribute}], d.differs[pair] = true, true
		}
	}
	return d.differs[pair]
}

// write calls every field optional. Its use names nothing, and may differ from one machine to the next.
func (d departures) write(text *strings.Builder) {
	for _, object := range slices.Sorted(maps.Keys(d.want)) {
		kept := slices.DeleteFunc(slices.Clone(d.want[object]), func(f field) bool { return !d.lines[place{object, f.attribute}] })
		if object != "" && len(kept) > 0 {
			text.WriteString(typeMark + object + "\n")
		}
		for _, f := range kept {
			fmt.Fprintf(text, "%s %s %s %s\n", url.QueryEscape(f.attribute), url.QueryEscape(f.name), f.typ, optional)
		}
	}
}
