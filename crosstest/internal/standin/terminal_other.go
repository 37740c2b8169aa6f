//go:build !unix

package standin

// inForeground is true where a console sends each interrupt to all of its processes.
func inForeground() bool { return true }
