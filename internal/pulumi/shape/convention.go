package shape

// A Convention is a catalog whose defaults are those of pulumi-terraform-bridge's terraform-provider plugin. That plugin
// does not know what SDKv2 adds to a resource, so the id and the timeouts are properties like any other. It also has an
// object type for each path. Overrides and the lock win over a Convention.
type Convention interface {
	// ConventionalToken returns a type's default token, or "" for the usual one.
	ConventionalToken(kind Kind, typeName string) string
}

// Conventional reports whether the package's catalog is a Convention.
func (p *Package) Conventional() bool { return p.Rules.convention != nil }
