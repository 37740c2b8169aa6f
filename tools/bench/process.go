package main

import (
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
	peakLine     = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)
	residentLine = regexp.MustCompile(`VmRSS:\s*(\d+) kB`)
	parentLine   = regexp.MustCompile(`PPid:\s*(\d+)`)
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

// A role is the part that a process plays.
type role int

const (
	// theCLI is Pulumi's engine, or Terraform itself.
	theCLI role = iota
	theHost
	thePlugin
	theProvider
	roles
)

func roleOf(pid int) role {
	path, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	for prefix, r := range map[string]role{
		"pulumi-language-": theHost, "pulumi-resource-": thePlugin, "pulumi-converter-": thePlugin, "terraform-provider-": theProvider,
	} {
		if strings.HasPrefix(filepath.Base(path), prefix) {
			return r
		}
	}
	return theCLI
}

// usage is what a tree of processes used.
type usage struct {
	cpu float64
	// cpuOf has the share of each role, as last seen.
	cpuOf [roles]float64
	// peak is the sum of the processes' peaks, and peakOf the highest of each role.
	peak   float64
	peakOf [roles]float64
	// atOnce is the most that the processes were seen to hold at one time.
	atOnce float64
}

// A sighting is the latest look at a process.
type sighting struct {
	role      role
	cpu, peak float64
}

// sightings are by process.
type sightings map[int]sighting

// look notes the processes, and returns the bytes that they hold now.
func (seen sightings) look(pids []int) (resident float64) {
	for _, pid := range pids {
		// Until its exec a child shows its parent's memory, so the name is read first and the latest peak counts.
		role, peak := roleOf(pid), peakOf(pid)
		resident += float64(statusOf(pid, residentLine)) * 1024
		if cpu, err := cpuOf(pid); err == nil && peak > 0 { // else it is gone
			seen[pid] = sighting{role, cpu, peak}
		}
	}
	return resident
}

const lookInterval = 20 * time.Millisecond

// measureTree measures all processes that run starts, also those that outlive their parents, which it
// ends. No other child may be running.
func measureTree(run func() error) (usage, error) {
	var before, after unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_CHILDREN, &before) // it fails only for a bad argument
	done := make(chan error)
	go func() { done <- run() }()

	var used usage
	t, seen := tree{}, sightings{}
	for {
		used.atOnce = max(used.atOnce, seen.look(t.descendants()))
		select {
		case <-time.After(lookInterval):
		case err := <-done:
			for _, pid := range t.descendants() {
				_ = unix.Kill(pid, unix.SIGKILL) // it may have ended by itself
			}
			reapAll()
			_ = unix.Getrusage(unix.RUSAGE_CHILDREN, &after)
			used.cpu = time.Duration(after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()).Seconds()
			for _, last := range seen {
				used.peak += last.peak
				used.cpuOf[last.role] += last.cpu
				used.peakOf[last.role] = max(used.peakOf[last.role], last.peak)
			}
			return used, err
		}
	}
}

// cpuSoFar returns the CPU time of all descendants that are running.
func cpuSoFar() (total float64) {
	for _, pid := range (tree{}).descendants() {
		seconds, _ := cpuOf(pid) // zero if it is gone
		total += seconds
	}
	return total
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
