package tfschema

// Resource is the schema of a managed resource, a data source or an ephemeral resource.
type Resource struct {
	// Root is an Object node. It carries the description and deprecation of the whole.
	Root    *Node
	Version int64
	// Identity is an Object node, or nil when the resource has no identity. Its Required fields are
	// those that an import needs.
	Identity        *Node
	IdentityVersion int64
	// HasClassicPath says that the provider can run the resource on the SDK's older lifecycle.
	HasClassicPath bool
}

// Function is the signature of a provider function.
type Function struct {
	// Parameters are named nodes, in order. An Optional one accepts null.
	Parameters []*Node
	// Variadic describes each further argument, or is nil.
	Variadic    *Node
	Return      *Node
	Description string
	Deprecated  string
}
