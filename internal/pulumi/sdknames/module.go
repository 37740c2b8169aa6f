package sdknames

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/planbridge/planbridge/internal/pulumi/shape"
	"github.com/planbridge/planbridge/internal/pulumi/surface"
)

// module is a package of Go's, and a module of TypeScript's and of Python's.
type module struct {
	name    string
	members []*surface.Member
	types   map[string]*objectType
	// settings is the provider, in the config module.
	settings *surface.Member
	declared map[declaration]owner
	// inputTypes are the names of the types that programs can pass.
	inputTypes map[string]owner
	inGo       goNamer
}

// scope is where in a module a name must be unique.
type scope uint8

const (
	goPackage scope = iota
	typeScriptModule
	typeScriptInputs
	pythonModule
	javaInputs
	// files and typeTokens hold names in lower case.
	files
	typeTokens
)

func (s scope) String() string {
	return [...]string{"Go", "TypeScript", "TypeScript", "Python", "Java", "the SDKs' files", "the schema"}[s]
}

type declaration struct {
	scope scope
	name  string
}

// declarations gathers what the generators declare for one member or type.
type declarations []declaration

func (d *declarations) add(in scope, stem string, endings ...string) {
	for _, ending := range endings {
		*d = append(*d, declaration{in, stem + ending})
	}
}

// ofMember takes the last part of the member's token, and the name that Go's generator has made of it.
func (in *module) ofMember(m *surface.Member, name, goName string) declarations {
	var d declarations
	class := title(name)
	d.add(files, strings.ToLower(class), "")
	d.add(pythonModule, shape.PythonName(class), "")
	if m.Kind != shape.Resource {
		d.add(goPackage, goName, "", "Output", "Result", "ResultOutput")
		d.add(typeScriptModule, lowerStart(class), "", "Output")
		d.add(typeScriptModule, class, "Result")
		d.add(pythonModule, shape.PythonName(class), "_output")
		d.add(pythonModule, class, "Result")
		d.add(pythonModule, "Awaitable"+class, "Result")
		if hasInputs(m) {
			d.add(goPackage, goName, "Args", "OutputArgs")
			d.add(typeScriptModule, class, "Args", "OutputArgs")
			d.add(javaInputs, class, "Args", "PlainArgs")
		}
		return d
	}
	d.add(goPackage, goName, "", "Args", "Input", "Output")
	d.add(goPackage, "New", goName)
	d.add(typeScriptModule, class, "", "Args")
	if _, taken := in.inputTypes[class]; taken {
		d.add(pythonModule, class, "", "InitArgs")
	} else {
		d.add(pythonModule, class, "", "Args")
	}
	if m.Name != "" {
		d.add(goPackage, goName, "State", "Exists", "Array", "ArrayInput", "ArrayOutput", "Map", "MapInput", "MapOutput")
		d.add(goPackage, "Get", goName)
		d.add(typeScriptModule, class, "State")
	}
	return d
}

func hasInputs(m *surface.Member) bool {
	return slices.ContainsFunc(m.Root.Properties, func(p surface.Property) bool { return p.Input })
}

func (in *module) ofType(t *objectType, name, goName string) declarations {
	var d declarations
	class := title(name)
	d.add(typeTokens, strings.ToLower(class), "")
	d.add(goPackage, goName, "", "Args", "Input", "Output")
	for _, wrapper := range t.wrappers {
		d.add(goPackage, goName+wrapper, "", "Input", "Output")
	}
	if t.isInput {
		d.add(typeScriptInputs, class, "Args")
		d.add(javaInputs, class, "Args")
		d.add(pythonModule, class, "Args", "ArgsDict")
	}
	if t.isArgument {
		d.add(typeScriptInputs, class, "")
		d.add(pythonModule, class, "", "Dict")
	}
	if in.name == configModule {
		d.add(pythonModule, class, "")
	}
	return d
}

// wellFormed is what Pulumi's binder takes as the last part of a token, and every generator as a name.
var wellFormed = regexp.MustCompile(`^[A-Za-z][\w-]*$`)

func (s *sdks) checkModule(in *module) {
	slices.SortStableFunc(in.members, func(a, b *surface.Member) int {
		return cmp.Or(cmp.Compare(min(len(a.Name), 1), min(len(b.Name), 1)), strings.Compare(a.Token, b.Token)) // the provider first
	})
	types := slices.SortedFunc(maps.Values(in.types), func(a, b *objectType) int { return strings.Compare(a.token, b.token) })
	in.inputTypes = map[string]owner{}
	for _, t := range types {
		if t.isInput {
			in.inputTypes[classOf(t.token)] = t.owner
		}
	}
	s.declare(in, owner{}, s.ofGenerators(in))

	in.inGo = nameInGo(in.members, types)
	for _, m := range in.members {
		if goTypesFile.MatchString(lastOf(m.Token)) {
			s.report("is reserved in Go", owner{member: m})
		}
		if m.Kind != shape.Resource && slices.Contains(pythonBuiltins, shape.PythonName(classOf(m.Token))) {
			s.report("is reserved in Python", owner{member: m})
		}
		s.check(in, owner{member: m}, m.Token, in.ofMember(m, lastOf(m.Token), in.inGo.names[m.Token]))
	}
	for _, t := range types {
		s.check(in, t.owner, t.token, in.ofType(t, lastOf(t.token), in.inGo.typeNames[t.token]))
	}
	if in.settings != nil {
		for i, p := range in.settings.Root.Properties {
			s.declare(in, owner{in.settings, in.settings.Root, &in.settings.Root.Properties[i]}, declarations{{goPackage, "Get" + title(p.Name)}})
		}
	}
}

func (s *sdks) check(in *module, o owner, token string, d declarations) {
	if !wellFormed.MatchString(lastOf(token)) {
		s.report("is no name in any language", o)
	}
	s.declare(in, o, d)
}

func (s *sdks) declare(in *module, o owner, all declarations) {
	for _, d := range all {
		switch other, taken := in.declared[d]; {
		case !taken:
			in.declared[d] = o
		case other == o:
		case other.member == nil:
			s.report(fmt.Sprintf("is reserved in %s", d.scope), o)
		default:
			s.faults = append(s.faults, fault{
				reason: fmt.Sprintf("clashes over %s in %s", d.name, d.scope),
				owners: []owner{other, o}, causes: slices.Concat(in.pushers(other, d.scope), in.pushers(o, d.scope)),
			})
		}
	}
}

// pushers returns those for whose sake a generator has given an owner another name.
func (in *module) pushers(o owner, at scope) []owner {
	if t, ok := in.inputTypes[title(o.name())]; ok && at == pythonModule {
		return []owner{t}
	}
	if at == goPackage {
		return in.inGo.pushers[title(o.name())]
	}
	return nil
}

// ofGenerators returns what a module has before any member is put in it.
func (s *sdks) ofGenerators(in *module) declarations {
	var d declarations
	if in.name == configModule {
		d.add(pythonModule, "", pythonConstants...)
		return d
	}
	d.add(files, "", reservedFiles...)
	d.add(typeScriptModule, "", typeScriptWords...)
	d.add(typeScriptModule, "", typeScriptGlobals...)
	d.add(pythonModule, "", pythonGlobals...)
	if in.name == rootModule {
		d.add(files, "", reservedRootFiles...)
		d.add(goPackage, "ProviderTerraformConfigResult", "", "Output")
	}
	for name := range s.modules {
		if parent := path.Dir(name); parent == in.name || parent == "." && in.name == rootModule && name != rootModule {
			d.add(typeScriptModule, path.Base(name), "")
		}
	}
	return d
}

func lastOf(token string) string { return token[strings.LastIndexByte(token, ':')+1:] }

func classOf(token string) string { return title(lastOf(token)) }
