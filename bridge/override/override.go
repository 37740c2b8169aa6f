// Package override holds an author's departures from planbridge's defaults, as plain data.
//
// Resources are keyed by their Terraform type name. Fields are keyed by their Terraform attribute path
// with no indices, such as "rule.port". A key that matches nothing is an error.
package override

import "github.com/planbridge/planbridge/normalize"

// Choice is a setting that can be forced either way. Its zero value keeps the default.
type Choice uint8

// The choices.
const (
	Default Choice = iota
	Yes
	No
)

// Resource overrides one managed resource type.
type Resource struct {
	// Token is the whole Pulumi type, such as "pet:index/dog:Dog". Empty means the default.
	Token string
	// CSharpName names the type's class in the C# SDK, and changes nothing else.
	CSharpName string
	// Aliases are tokens that the type had before. Stacks that hold them move over with no replacement.
	Aliases []string
	// DeprecatedTokens are former tokens that stay in generated SDKs, as deprecated copies. List each in Aliases too.
	DeprecatedTokens []string
	// FormerTypes are Terraform types that the upstream renamed to this one. Their state is read as this
	// type's own; any other change of type goes through the provider's MoveResourceState.
	FormerTypes []string
	// Omit leaves the type out of the package.
	Omit   bool
	Fields map[string]Field
	// DocsPage is the type's page in the upstream's docs folder, such as "r/dog.html.markdown". The default is the
	// page that has the type's name in its file name or its title.
	DocsPage string

	// CreateFirst makes a replacement create the new object before it deletes the old one. The default is the package's
	// choice, and without one Yes only for an object whose name was generated. A program's deleteBeforeReplace wins.
	CreateFirst Choice
	// IDFrom lists the top-level attributes whose values, joined by "/", are the Pulumi ID. None may be secret. The
	// default is the id attribute. With another, that attribute is an output named for the type, such as dogId, from
	// the object's next update or refresh on.
	IDFrom []string
	// RefreshBeforeUpdate makes the engine read the object before every plan. The default is the package's choice. The
	// engine stores it with each resource, so it holds from the next update or refresh on.
	RefreshBeforeUpdate Choice
	// RepairFailedCreate has an object whose create failed updated in place rather than replaced.
	RepairFailedCreate bool
	// Classic holds the type on the SDK's older lifecycle.
	Classic bool

	// ReplaceUnready gives the type a boolean input, replaceUnready, which never reaches the provider. While a user
	// sets it, an object for which this function returns a reason is replaced, and the preview shows the reason. It
	// gets the stored state and must not wait, so it needs a refresh to judge the present one. An error fails the
	// preview.
	ReplaceUnready func(state normalize.Value) (reason string, err error)
	// OnConfig changes the configuration before the provider validates or plans it. The stored inputs stay as the
	// program wrote them.
	//
	// What it and OnPlan return is converted to the schema's types as in HCL: a missing field is null, and one that the
	// schema lacks is dropped. A dynamic attribute keeps its type while its content fits that. An error from any hook,
	// or a result that does not fit, fails the step before anything changes.
	OnConfig func(config normalize.Value) (normalize.Value, error)
	// OnState changes stored state, of the given schema version, before the provider upgrades it.
	OnState func(state normalize.Value, version int64) (normalize.Value, error)
	// OnPlan returns the planned state to use in place of the provider's. Returning prior makes the
	// plan empty. For a create, also that of a replacement, prior is null and is no result.
	OnPlan func(prior, config, planned normalize.Value) (normalize.Value, error)
}

// Function overrides one data source, ephemeral resource, provider function, action or list.
type Function struct {
	// Token is the whole Pulumi token, such as "pet:index/getDog:getDog". Empty means the default.
	Token string
	// DeprecatedTokens are former tokens that stay in generated SDKs, as deprecated copies.
	DeprecatedTokens []string
	// Positional makes a provider function take its arguments in order, and return its result itself.
	Positional bool
	// Omit leaves the function out of the package.
	Omit   bool
	Fields map[string]Field
	// DocsPage is the type's page in the upstream's docs folder, such as "r/dog.html.markdown". The default is the
	// page that has the type's name in its file name or its title.
	DocsPage string
}

// Field overrides one attribute or block.
type Field struct {
	// Name is the Pulumi property's name. Empty means the default.
	Name string
	// CSharpName names the property in the C# SDK, and changes nothing else. By default, a property that has the name
	// of its class gets Value after it.
	CSharpName string
	// Flatten presents a list or set as its only element. The default is Yes when MaxItems is 1.
	Flatten Choice
	// Secret encrypts the value in state. The default is Yes when the field is Sensitive, or is a provider setting that
	// is named like a credential. A write-only field and an ephemeral resource's result are always secret.
	Secret Choice
	// TypeName names the field's object type in generated SDKs, such as "DogCollar". Blocks with the same fields may
	// share a name.
	TypeName string
	// Env lists environment variables. The first that is not empty gives an unset top-level string, number or boolean
	// its value, and the input is then not required. The value is stored with the inputs, except for a secret provider
	// setting, which is read again in each run.
	Env []string
	// Default is the text of the value for a top-level field that neither the program nor Env sets. Empty means none.
	Default string
	// Integer types a number as an integer in generated SDKs. The default is Yes for a TypeInt of embedded SDKv2 code;
	// no other schema tells.
	Integer Choice
	// Present says whether generated SDKs promise that the output has a value. The default is Yes when it is
	// Required or Computed.
	Present Choice
	// AutoName generates a value for an unset top-level string. Nil leaves it to the package.
	AutoName *AutoName
	// File lets a resource's top-level string take an asset or an archive.
	File File
	// ReplacesResources, on a top-level provider setting, makes a change from one value to another replace every
	// resource. Setting it for the first time, or removing it, does not.
	ReplacesResources bool
}

// AutoName describes generated names: the resource's own name, a separator and seven random hex digits.
//
// No name is generated when the program sets the field, or when the provider would refuse one, as beside a name
// prefix. An existing object keeps its name, or its lack of one, when a program stops setting the field.
//
// Of the engine's pulumi:autonaming settings, a pattern gives the name if that fits MaxLength. With mode verbatim
// or an enforced pattern, a name that is too long is an error. With mode disabled, the program must set the field.
// An object whose name has no random part is replaced by deleting first.
type AutoName struct {
	// MaxLength is the longest value that the field takes, in characters, and at least 4. Zero is no limit. The
	// resource's name is shortened before the digits are.
	MaxLength int
	// Separator defaults to "-". Set NoSeparator for none.
	Separator   string
	NoSeparator bool
	// Lowercase is for fields that take no capital letters.
	Lowercase bool
	// Off exempts a field from the package's AutoName.
	Off bool
}

// File says how the provider receives an asset or an archive. The output is the string that the provider got, and
// AssetText needs UTF-8. A zip file is passed as it is, and any other archive is packed as one, with fixed times
// and no file modes.
//
// A path is that of a copy, pulumi-asset-HASH in the temporary folder, which only its user can read and which runs
// on one machine share. A secret one is removed when the last of them exits, and the others stay. A refresh writes
// none, since the engine sends no content. A remote file is fetched once in a run. A file whose content no longer
// has the engine's hash is refused, unless its changes are ignored.
type File uint8

// The ways to pass a file. The zero value means that the field takes none.
const (
	AssetPath File = iota + 1
	AssetText
	AssetBase64
	ArchivePath
	ArchiveBase64
)
