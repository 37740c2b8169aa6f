package pgserver_test

import (
	"net"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pgserver"
)

func TestServerIgnoresTheUsersSettingsChecksPasswordsAndStops(t *testing.T) {
	t.Setenv("PGSERVICE", "no-such-service")
	server, err := pgserver.Start()
	clitest.Check(t, err)
	if rows, err := server.SQL("postgres", "show listen_addresses"); rows != "127.0.0.1" {
		t.Errorf("the server listens on %q: %v", rows, err)
	}
	if _, err := server.SQLAs("postgres", "wrong", "postgres", "select 1"); err == nil {
		t.Error("a wrong password was accepted")
	}
	clitest.Check(t, server.Stop())
	if conn, err := net.Dial("tcp", "127.0.0.1:"+server.Port); err == nil {
		conn.Close()
		t.Error("the server still listens")
	}
}
