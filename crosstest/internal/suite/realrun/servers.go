package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// servers are the processes and folders of one run.
type servers struct{ cleanUps []func() error }

func (s *servers) stop() (err error) {
	for _, cleanUp := range slices.Backward(s.cleanUps) {
		err = errors.Join(err, cleanUp())
	}
	return err
}

// folder makes a folder that goes when the run ends.
func (s *servers) folder() (string, error) {
	dir, err := os.MkdirTemp("", "realrun-server")
	if err == nil {
		s.cleanUps = append(s.cleanUps, func() error { return os.RemoveAll(dir) })
	}
	return dir, err
}

// A server is a program that listens on loopback.
type server struct {
	// dir is its working directory and its home.
	dir, executable string
	args, env       []string
	// ready fails until it answers.
	ready func() error
}

// untilLifelineCloses ends a server's process group however this process ends, a kill included.
const untilLifelineCloses = `(read _ <&3; kill -s KILL 0) & exec "$@"`

// start returns when the server is ready.
func (s *servers) start(ctx context.Context, one server) error {
	log, err := os.CreateTemp(one.dir, "log")
	if err != nil {
		return err
	}
	defer log.Close()
	farEnd, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer farEnd.Close()
	cmd := exec.Command("sh", append([]string{"-c", untilLifelineCloses, "sh", one.executable}, one.args...)...)
	cmd.Dir, cmd.Env = one.dir, slices.Concat(os.Environ(), []string{"HOME=" + one.dir}, one.env)
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = log, log, []*os.File{farEnd}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return errors.Join(err, lifeline.Close())
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait() // the log says why
		close(exited)
	}()
	s.cleanUps = append(s.cleanUps, func() error {
		err := lifeline.Close()
		<-exited
		return err
	})
	if err := await(ctx, one.ready, exited); err != nil {
		said, readErr := os.ReadFile(log.Name())
		return errors.Join(fmt.Errorf("starting %s: %w\n%s", filepath.Base(one.executable), err, said), readErr)
	}
	return nil
}

func await(ctx context.Context, ready func() error, exited <-chan struct{}) error {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	for {
		err := ready()
		if err == nil {
			return nil
		}
		select {
		case <-exited:
			return errors.New("it exited")
		case <-ctx.Done():
			return errors.Join(ctx.Err(), err)
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// freePorts returns different ports on which nothing listens.
func freePorts(n int) (ports []string, _ error) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports, nil
}

// call makes one request of a server, and fails unless it succeeds.
func call(ctx context.Context, client *http.Client, method, url, body string, header http.Header) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, url, strings.NewReader(body))
	if err != nil {
		return err
	}
	req.Header, req.Close = header, true
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	if resp.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s %s: %s: %s", method, url, resp.Status, answer)
	}
	return err
}
