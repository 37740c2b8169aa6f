package sdknames

import (
	"regexp"
	"strings"
)

// What the languages and the generated code have taken. The tests in tools/sdktest find these words.

var (
	reservedFiles     = strings.Fields("init outputs")
	goTypesFile       = regexp.MustCompile(`(?i)^pulumiTypes\d*$`)
	reservedRootFiles = strings.Fields("doc types")

	// typeScriptWords can name neither a function nor a setting.
	typeScriptWords = strings.Fields(`await break case catch class const continue debugger default delete do else enum export
		extends false finally for function if implements import in instanceof interface new null package private protected
		public return super switch this throw true try typeof var void while with yield
		arguments eval let exports inputs outputs pulumi utilities`)
	typeScriptGlobals = strings.Fields("Error Object require static")

	// pythonConstants can name no type. Only that of a setting has so short a name.
	pythonConstants = strings.Fields("False None True")
	// pythonBuiltins can name no function, as the code beside it calls them.
	pythonBuiltins = strings.Fields("bool dict float int isinstance list str")
	pythonGlobals  = strings.Fields("outputs typing")
)

// These have the places where a property cannot have a name, in each language's spelling.
var (
	goMembers = map[string]place{
		"ApplyT": outputs, "ApplyTWithContext": outputs, "OutputState": outputs, "Elem": inType,
		"CustomResourceState": inResource, "ProviderResourceState": inSettings,
		"PulumiResourceName": classes, "PulumiResourceType": classes,
	}
	typeScriptMembers = map[string]place{
		"constructor": everywhere, "hasOwnProperty": everywhere, "isPrototypeOf": everywhere, "propertyIsEnumerable": everywhere,
		"toLocaleString": everywhere, "toString": everywhere, "valueOf": everywhere, "getProvider": classes,
	}
	pythonMembers = map[string]place{
		"id": classes, "urn": classes, "get": inResource, "exists": inResource, "opts": inArguments,
		"resource_args_type": classes, "resource_options_type": classes,
		"isinstance": inResult | classes, "super": classes,
		"bool": inResult, "dict": inResult | inArguments, "float": inResult, "int": inResult, "list": inResult, "str": inResult,
	}
)
