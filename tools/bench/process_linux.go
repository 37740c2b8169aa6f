package main

import "golang.org/x/sys/unix"

// adoptOrphans makes this process the parent of descendants that lose theirs, so their CPU time counts.
func adoptOrphans() error { return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) }
