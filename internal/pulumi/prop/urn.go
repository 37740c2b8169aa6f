package prop

import "strings"

// URN is a resource's name in a stack, taken apart.
type URN struct {
	// Stack begins with "urn:pulumi:".
	Stack, Project string
	// Token is the resource's own type, without its parents'.
	Token, Name string
}

// ParseURN reads urn:pulumi:STACK::PROJECT::PARENT$TYPE::NAME, where only the name can hold "::". Any other
// text is taken for a token.
func ParseURN(text string) URN {
	parts := strings.SplitN(text, "::", 4)
	if len(parts) < 4 {
		return URN{Token: text}
	}
	return URN{Stack: parts[0], Project: parts[1], Token: parts[2][strings.LastIndex(parts[2], "$")+1:], Name: parts[3]}
}
