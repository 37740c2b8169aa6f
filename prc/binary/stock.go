package binary

// Executable returns the path as it was given, for cross-tests.
func (e executable) Executable() string { return string(e) }
