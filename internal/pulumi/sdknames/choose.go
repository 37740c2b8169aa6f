package sdknames

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
)

// choose returns a name that nothing else has or wants, and keeps it for the owner. For a member it is a token.
func (s *sdks) choose(o owner) string {
	if o.property != nil {
		return s.chooseForProperty(o)
	}
	in, stem := s.moduleOf(o.token()), notInAName.ReplaceAllString(o.name(), "")
	for number := range numbers() {
		if o.isType() {
			if name := stem + number; name != o.name() && in.take(o, in.ofType(in.types[o.token()], name, title(name))) {
				return name
			}
			continue
		}
		stem := strings.TrimPrefix(stem, verbs[o.member.Kind])
		token := s.rules.Token(o.member.Kind, in.name, shape.Pascal(s.rules.Name+"_"+stem)+number)
		if in.take(o, in.ofMember(o.member, lastOf(token), classOf(token))) {
			return token
		}
	}
	return ""
}

var (
	notInAName = regexp.MustCompile(`^[^A-Za-z0-9]+|\W`)
	verbs      = map[shape.Kind]string{shape.DataSource: "get", shape.Ephemeral: "open", shape.Action: "run"}
)

// numbers yields "", "2", "3" and so on without end.
func numbers() iter.Seq[string] {
	return func(yield func(string) bool) {
		for n, number := 2, ""; yield(number); n++ {
			number = strconv.Itoa(n)
		}
	}
}

func (in *module) take(o owner, all declarations) bool {
	if slices.ContainsFunc(all, func(d declaration) bool { other, taken := in.declared[d]; return taken && other != o }) {
		return false
	}
	for _, d := range all {
		in.declared[d] = o
	}
	return true
}

var oneDigit = regexp.MustCompile(`^\d(\D|$)`)

func (s *sdks) chooseForProperty(o owner) string {
	taken := map[declaration]bool{}
	for i := range o.object.Properties {
		if sibling := &o.object.Properties[i]; sibling != o.property {
			for _, d := range slices.Concat(ofProperty(o, sibling.Name), ofProperty(o, s.chosen[sibling])) {
				taken[d] = true
			}
		}
	}
	fits := func(name string) bool {
		return name != o.name() && unfit(o, name) == "" && !slices.Contains(enginesNames, name) &&
			!slices.ContainsFunc(ofProperty(o, name), func(d declaration) bool { return taken[d] }) &&
			(placeOf(o) != inSettings || s.modules[configModule].take(o, ofSetting(o, name)))
	}
	name := shape.Camel(notInAName.ReplaceAllString(strings.ReplaceAll(o.name(), "-", "_"), ""))
	switch {
	case oneDigit.MatchString(name):
		name = strings.ToLower(shape.DigitWord(name[0])) + shape.Pascal(name[1:])
	case name == "" || name[0] <= '9':
		name = "field" + name
	}
	stem := strings.TrimRight(name, "_") + "Value"
	for number := range numbers() {
		if fits(name) {
			break
		}
		name = stem + number
	}
	s.chosen[o.property] = name
	return name
}

// ofSetting returns what the config module declares for a top-level setting, but for the types below its own.
func ofSetting(o owner, name string) declarations {
	d := declarations{{goPackage, "Get" + title(name)}}
	if o.property.Object != nil {
		d.add(goPackage, title(name), "", "Args", "Input", "Output")
	}
	return d
}

// enginesNames are those that package shape keeps properties from.
var enginesNames = []string{"id", "urn", "pulumi", "version", "pluginDownloadURL", shape.ReplaceUnreadyInput}
