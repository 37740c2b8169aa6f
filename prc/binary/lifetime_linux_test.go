package binary_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/planbridge/planbridge/prc/binary"
	"github.com/planbridge/planbridge/prc/internal/seamtest"
)

// isGone counts a zombie as gone: a container may have nobody to reap an orphan.
func isGone(pid int) bool {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err != nil || strings.Contains(string(stat), ") Z ")
}

func pidOf(t *testing.T, p *seamtest.Provider) int {
	t.Helper()
	return seamtest.Must(strconv.Atoi(idOf(p, seamtest.Must(p.Apply(t.Context(), act("nothing"))))))
}

func TestTheProviderDiesWithAKilledBridge(t *testing.T) {
	if path := os.Getenv("BRIDGE_RUNS"); path != "" { // this process is the bridge
		fmt.Println(pidOf(t, seamtest.Start(t, binary.New(path))))
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	// The parent-death signal does not reach a script's child, so that case shows the portable way.
	for _, path := range []string{samplePath(), wrapInScript(t)} {
		bridge := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		bridge.Env = append(os.Environ(), "BRIDGE_RUNS="+path, "TMPDIR="+shortTempDir(t))
		seamtest.Must(bridge.StdinPipe())
		stdout := seamtest.Must(bridge.StdoutPipe())
		seamtest.Must(0, bridge.Start())
		var pid int
		seamtest.Must(fmt.Fscanln(stdout, &pid))
		seamtest.Equal(t, isGone(pid), "false")

		seamtest.Must(0, bridge.Process.Kill())
		_ = bridge.Wait()
		if !seamtest.Eventually(func() bool { return isGone(pid) }) {
			_ = syscall.Kill(pid, syscall.SIGKILL)
			t.Errorf("%s outlived the bridge", path)
		}
	}
}

// shortTempDir takes the socket that a killed bridge leaves. A socket's path has about 100 bytes.
func shortTempDir(t *testing.T) string {
	t.Helper()
	folder := seamtest.Must(os.MkdirTemp("", ""))
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	return folder
}

func TestAProviderStartsInATemporaryFolderAsLongAsTerraformTakes(t *testing.T) {
	path, folder := samplePath(), shortTempDir(t)+"/x"
	folder += strings.Repeat("x", max(0, 88-len(folder)))
	seamtest.Must(0, os.Mkdir(folder, 0o700))
	t.Setenv("TMPDIR", folder)
	pidOf(t, seamtest.Start(t, binary.New(path)))
}

func TestTheProviderOutlivesTheThreadThatStartedItAndEndsAtClose(t *testing.T) {
	path, started := samplePath(), make(chan *seamtest.Provider)
	var thread int
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
		thread = syscall.Gettid()
		started <- seamtest.Start(t, binary.New(path))
	}()
	p := <-started
	seamtest.Eventually(func() bool { return thread == os.Getpid() || isGone(thread) })

	pid := pidOf(t, p)
	if seamtest.Must(syscall.Getpgid(pid)) == syscall.Getpgrp() {
		t.Error("the provider is in the process group that a Ctrl-C reaches")
	}
	p.Close()
	seamtest.Equal(t, isGone(pid), "true")
}
