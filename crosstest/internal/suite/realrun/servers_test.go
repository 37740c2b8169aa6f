package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// The stand-in server holds a named pipe open, so the pipe's end is the server's.
func TestAServerEndsWhenTheRunIsKilled(t *testing.T) {
	const folderVariable = "REALRUN_TEST_FOLDER"
	if dir := os.Getenv(folderVariable); dir != "" {
		holder := server{dir: dir, executable: "sh", args: []string{"-c", "exec >pipe; echo up; exec sleep 3600"}, ready: func() error { return nil }}
		running := &servers{}
		err := running.start(t.Context(), holder)
		_, _ = io.Copy(io.Discard, os.Stdin) // until the kill
		t.Fatal(errors.Join(err, running.stop()))
	}
	dir := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	victim := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	victim.Env = append(os.Environ(), folderVariable+"="+dir)
	_, stdinErr := victim.StdinPipe()
	if err := errors.Join(stdinErr, victim.Start()); err != nil {
		t.Fatal(err)
	}
	pipe, err := os.Open(filepath.Join(dir, "pipe"))
	if err != nil {
		t.Fatal(err)
	}
	defer pipe.Close()
	said := bufio.NewReader(pipe)
	if _, err := said.ReadString('\n'); errors.Join(err, victim.Process.Kill()) != nil {
		t.Fatal("the server did not start, or the run had ended: ", err)
	}
	_ = victim.Wait() // it was killed
	if _, err := said.ReadByte(); !errors.Is(err, io.EOF) {
		t.Errorf("got %v, want the end of the server's output", err)
	}
}

func TestAServerThatExitsIsReportedWithItsLog(t *testing.T) {
	running := &servers{}
	err := running.start(t.Context(), server{
		dir: t.TempDir(), executable: "sh", args: []string{"-c", "echo no room"}, ready: func() error { return io.EOF },
	})
	if text := fmt.Sprint(errors.Join(err, running.stop())); !strings.Contains(text, "it exited\nno room") {
		t.Errorf("got %s", text)
	}
}
