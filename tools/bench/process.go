package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// cpuOf returns the seconds of CPU that all threads of a running process have used.
func cpuOf(pid int) (float64, error) {
	var now unix.Timespec
	err := unix.ClockGettime(int32(^pid<<3|2), &now) // as clock_getcpuclockid(3) names it
	return time.Duration(now.Nano()).Seconds(), err
}

var (
	peakLine   = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)
	parentLine = regexp.MustCompile(`PPid:\s*(\d+)`)
)

// statusOf returns a number from a process's status, or zero if it is gone.
func statusOf(pid int, line *regexp.Regexp) (n int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if match := line.FindSubmatch(status); match != nil {
		n, _ = strconv.Atoi(string(match[1]))
	}
	return n
}

// peakOf returns the most resident bytes that a running process has had. The figure in its final
// rusage is no use, since that starts from its parent's.
func peakOf(pid int) float64 { return float64(statusOf(pid, peakLine)) * 1024 }

// usage is what a tree of processes used.
type usage struct {
	cpu float64
	// pluginCPU is the share of the resource plugins, as last seen.
	pluginCPU float64
	// peak is the sum of the processes' peaks, and pluginPeak the highest of a resource plugin.
	peak, pluginPeak float64
}

// measureTree measures all processes that run starts, also those that outlive their parents, which it
// ends. No other child may be running.
func measureTree(run func() error) (usage, error) {
	var before, after unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_CHILDREN, &before) // it fails only for a bad argument
	done := make(chan error)
	go func() { done <- run() }()

	var used usage
	t, peaks, pluginCPU := tree{}, map[int]float64{}, map[int]float64{}
	for {
		for _, pid := range t.descendants() {
			// Until its exec a child shows its parent's memory, so the name is read first and the latest peak counts.
			path, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
			if peaks[pid] = cmp.Or(peakOf(pid), peaks[pid]); strings.HasPrefix(filepath.Base(path), "pulumi-resource-") {
				used.pluginPeak = max(used.pluginPeak, peaks[pid])
				seconds, _ := cpuOf(pid) // zero if it is gone
				pluginCPU[pid] = max(pluginCPU[pid], seconds)
			}
		}
		select {
		case <-time.After(50 * time.Millisecond):
		case err := <-done:
			for _, pid := range t.descendants() {
				_ = unix.Kill(pid, unix.SIGKILL) // it may have ended by itself
			}
			reapAll()
			_ = unix.Getrusage(unix.RUSAGE_CHILDREN, &after)
			used.cpu = time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()).Seconds()
			for pid, peak := range peaks {
				used.peak, used.pluginCPU = used.peak+peak, used.pluginCPU+pluginCPU[pid]
			}
			return used, err
		}
	}
}

func reapAll() {
	for {
		if _, err := unix.Wait4(-1, nil, 0, nil); errors.Is(err, unix.ECHILD) {
			return
		}
	}
}

// tree says of each running process whether it descends from this one.
type tree map[int]bool

func (t tree) descendants() (pids []int) {
	entries, _ := os.ReadDir("/proc")
	running := map[int]bool{}
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if running[pid] = true; t.descends(pid) {
				pids = append(pids, pid)
			}
		}
	}
	maps.DeleteFunc(t, func(pid int, _ bool) bool { return !running[pid] }) // numbers are used again
	return pids
}

func (t tree) descends(pid int) bool {
	if _, known := t[pid]; !known {
		parent := statusOf(pid, parentLine)
		t[pid] = parent == os.Getpid() || parent > 1 && t.descends(parent)
	}
	return t[pid]
}
