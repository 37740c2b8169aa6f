// Command demo starts a PostgreSQL server on loopback, and manages roles, a
// database, a schema and grants in it with the real Pulumi CLI.
package main

import (
	"crypto/rand"

	"github.com/planbridge/planbridge/internal/dev/pgserver"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
	"github.com/planbridge/planbridge/internal/dev/tour"
)

func main() {
	tour.Main("postgresql", toolchain.PostgreSQLProvider.Version(), run, toolchain.PostgreSQL, toolchain.PostgreSQLProvider)
}

const listRoles = "select rolname, 'connection limit ' || rolconnlimit from pg_roles where rolname !~ '^(pg_|postgres)' order by 1"

func run(t *tour.Tour) {
	t.Say("Start PostgreSQL on loopback.")
	server, err := pgserver.Start()
	t.Check(err)
	defer func() { t.Check(server.Stop()) }()
	sql := func(query string) {
		rows, err := server.SQL("postgres", query)
		t.Check(err)
		t.Show("psql: "+query, rows)
	}
	t.Configure("--plaintext", "postgresql:port="+server.Port, "--secret", "postgresql:password="+server.Password,
		"--secret", "appPassword="+rand.Text(), "--secret", "analystPassword="+rand.Text())

	t.Say("Create two roles, a database, a schema and grants.")
	t.Pulumi("up", "--skip-preview")
	sql(listRoles)

	t.Say("Change a role behind Pulumi's back. A refresh finds the drift.")
	sql("alter role app connection limit 99")
	t.Pulumi("refresh", "--skip-preview", "--diff")

	t.Say("Put it right.")
	t.Pulumi("up", "--skip-preview", "--diff")
	sql(listRoles)

	t.Say("Destroy it all.")
	t.Pulumi("destroy", "--skip-preview")
	sql(listRoles)
}
