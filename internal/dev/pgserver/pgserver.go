// Package pgserver runs a throwaway PostgreSQL server on loopback.
package pgserver

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

// A Server listens on 127.0.0.1, and asks every role for its password.
type Server struct {
	Port string
	// Password is that of the superuser, "postgres".
	Password string

	bin, dir string
	owner    *syscall.Credential // nil for the current user
	lifeline *os.File            // the server stops when this closes
	exited   chan struct{}
}

// Start makes a new cluster and waits until it answers.
func Start() (*Server, error) {
	postgres, err := toolchain.PostgreSQL.Path()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "planbridge-postgres")
	if err != nil {
		return nil, err
	}
	s := &Server{Password: rand.Text(), bin: filepath.Dir(postgres), dir: dir}
	for _, step := range []func() error{s.chooseOwner, s.initialise, s.choosePort, s.launch, s.await} {
		if err := step(); err != nil {
			return nil, errors.Join(fmt.Errorf("starting PostgreSQL: %w", err), s.Stop())
		}
	}
	return s, nil
}

// Stop stops the server and removes its data.
func (s *Server) Stop() error {
	var err error
	if s.exited != nil {
		err = s.lifeline.Close()
		<-s.exited
	}
	return errors.Join(err, os.RemoveAll(s.dir))
}

// SQL runs a query with psql as the superuser. It returns one row a line, with
// | between the columns.
func (s *Server) SQL(database, query string) (string, error) {
	return s.SQLAs("postgres", s.Password, database, query)
}

// SQLAs is SQL for another role.
func (s *Server) SQLAs(role, password, database, query string) (string, error) {
	cmd := s.command(filepath.Join(s.bin, "psql"), "--no-psqlrc", "--no-align", "--tuples-only", "--no-password", "--command", query)
	cmd.Env = append(cmd.Env, "PGHOST=127.0.0.1", "PGPORT="+s.Port, "PGUSER="+role, "PGPASSWORD="+password, "PGDATABASE="+database)
	return output(cmd)
}

// chooseOwner hands the cluster to nobody when we are root, whom PostgreSQL refuses.
func (s *Server) chooseOwner() error {
	if os.Geteuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return err
	}
	s.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(s.dir, uid, gid)
}

func (s *Server) initialise() error {
	// Only the owner can enter the folder.
	if err := os.WriteFile(filepath.Join(s.dir, "password"), []byte(s.Password), 0o644); err != nil {
		return err
	}
	_, err := output(s.command(filepath.Join(s.bin, "initdb"), "--pgdata=data", "--username=postgres", "--pwfile=password",
		"--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync"))
	return err
}

func (s *Server) choosePort() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	_, s.Port, err = net.SplitHostPort(listener.Addr().String())
	return errors.Join(err, listener.Close())
}

// untilLifelineCloses stops the server however this process ends, a kill included.
const untilLifelineCloses = `(read _ <&3; kill -INT $$) & exec "$@" >log 2>&1`

func (s *Server) launch() error {
	farEnd, lifeline, err := os.Pipe()
	if err != nil {
		return err
	}
	defer farEnd.Close()
	cmd := s.command("sh", "-c", untilLifelineCloses, "sh", filepath.Join(s.bin, "postgres"), "-D", "data", "-p", s.Port,
		"--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--fsync=off")
	cmd.ExtraFiles = []*os.File{farEnd}
	if err := cmd.Start(); err != nil {
		return errors.Join(err, lifeline.Close())
	}
	s.lifeline, s.exited = lifeline, make(chan struct{})
	go func() {
		_ = cmd.Wait() // the log says why
		close(s.exited)
	}()
	return nil
}

func (s *Server) await() error {
	deadline := time.After(time.Minute)
	for {
		select {
		case <-time.After(50 * time.Millisecond):
			if _, err := s.SQL("postgres", "select 1"); err == nil {
				return nil
			}
			continue
		case <-s.exited:
		case <-deadline:
		}
		log, err := os.ReadFile(filepath.Join(s.dir, "log"))
		return errors.Join(fmt.Errorf("the server does not answer:\n%s", log), err)
	}
}

func (s *Server) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = s.dir
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: s.owner}
	// The user's PG settings could point at a server that matters.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "PG") })
	cmd.Env = append(cmd.Env, "HOME="+s.dir, "LC_ALL=C")
	return cmd
}

func output(cmd *exec.Cmd) (string, error) {
	out, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return strings.TrimSpace(string(out)), nil
}
