package tfschema

// Sealed is a Node as the exported API shows it: with no fields and no methods, so that Node is free to change.
type Sealed struct{ node *Node }

// Seal hides a node.
func Seal(node *Node) Sealed { return Sealed{node} }

// Unseal returns the node. That of the zero Sealed is an object with no fields.
func Unseal(sealed Sealed) *Node {
	if sealed.node == nil {
		return NewObject()
	}
	return sealed.node
}
