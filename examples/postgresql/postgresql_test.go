package postgresql_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
	"github.com/planbridge/planbridge/internal/dev/pgserver"
	"github.com/planbridge/planbridge/internal/dev/toolchain"
)

const (
	firstPassword   = "app-first-4c1e"
	secondPassword  = "app-second-9b7d"
	analystPassword = "analyst-52fa"

	appLimit        = "select rolconnlimit from pg_roles where rolname = 'app'"
	shopDatabase    = "select pg_get_userbyid(datdba), pg_encoding_to_char(encoding) from pg_database where datname = 'shop'"
	salesOwner      = "select pg_get_userbyid(nspowner) from pg_namespace where nspname = 'sales'"
	analystOnSales  = "select has_schema_privilege('analyst', 'sales', 'USAGE'), has_schema_privilege('analyst', 'sales', 'CREATE')"
	analystOnShop   = "select privilege_type from pg_database, aclexplode(datacl) where datname = 'shop' and grantee = 'analyst'::regrole"
	legacyRoleOID   = "select 'legacy'::regrole::oid"
	rolesAndDBsLeft = "select rolname from pg_roles where rolname !~ '^(pg_|postgres)' union select datname from pg_database where datname = 'shop'"
)

func TestEachStepShowsInSQL(t *testing.T) {
	t.Parallel()
	e := newExample(t)

	t.Log("up creates")
	e.up(map[string]string{
		"app": "create", "analyst": "create", "shop": "create", "sales": "create",
		"analystOnShop": "create", "analystOnSales": "create",
	})
	e.wantRows("postgres", appLimit, "10")
	e.wantRows("postgres", shopDatabase, "app|UTF8")
	e.wantRows("postgres", analystOnShop, "CONNECT")
	e.wantRows("shop", salesOwner, "app")
	e.wantRows("shop", analystOnSales, "t|f")
	e.wantLogin("app", firstPassword, true)
	e.wantLogin("analyst", analystPassword, true)
	if outputs := fmt.Sprint(e.StateWithSecrets().Resources["app"].Outputs); strings.Contains(outputs, firstPassword) {
		t.Errorf("the write-only password is an output: %s", outputs)
	}

	t.Log("the next preview is empty")
	e.WantChanges(e.Run("preview", "--diff"), nil)

	t.Log("a write-only password that changes alone is not sent")
	e.edit("${appPassword}", secondPassword) // not marked secret, but the provider calls it sensitive
	e.edit("connectionLimit: 10", "connectionLimit: 20")
	e.edit("[USAGE]", "[USAGE, CREATE]")
	e.up(map[string]string{"app": "update", "analystOnSales": "update"})
	e.wantRows("postgres", appLimit, "20")
	e.wantRows("shop", analystOnSales, "t|t")
	e.wantLogin("app", firstPassword, true)

	t.Log("refresh finds drift")
	e.sql("postgres", "alter role app connection limit 99")
	e.sql("shop", "revoke create on schema sales from analyst")
	e.WantChanges(e.Run("refresh", "--skip-preview", "--diff"), map[string]string{"app": "update", "analystOnSales": "update"})
	if limit := e.State().Resources["app"].Outputs["connectionLimit"]; limit != 99.0 {
		t.Errorf("the refreshed connection limit is %v", limit)
	}

	t.Log("up undoes the drift, and a new version sends the password")
	e.edit(`passwordWoVersion: "1"`, `passwordWoVersion: "2"`)
	e.up(map[string]string{"app": "update", "analystOnSales": "update"})
	e.wantRows("postgres", appLimit, "20")
	e.wantRows("shop", analystOnSales, "t|t")
	e.wantLogin("app", firstPassword, false)
	e.wantLogin("app", secondPassword, true)

	t.Log("import adopts a role as it is")
	e.sql("postgres", "create role legacy createdb")
	oid := e.sql("postgres", legacyRoleOID)
	e.edit("resources:\n", `resources:
  legacy:
    type: postgresql:Role
    properties: {name: legacy, createDatabase: true}
    options: {import: legacy}
`)
	e.up(map[string]string{"legacy": "import"})
	e.wantRows("postgres", legacyRoleOID, oid)

	t.Log("what the server drops with a replaced database is made again")
	e.edit("encoding: UTF8", "encoding: LATIN1")
	e.up(map[string]string{"shop": clitest.DeleteFirst, "sales": clitest.DeleteFirst, "analystOnSales": clitest.DeleteFirst})
	e.wantRows("postgres", shopDatabase, "app|LATIN1")
	e.wantRows("shop", analystOnSales, "t|t")

	t.Log("a grant that reads as empty, and not as gone, needs a refresh, as in Terraform")
	e.Run("up", "--skip-preview", "--refresh")
	e.wantRows("postgres", analystOnShop, "CONNECT")

	t.Log("destroy removes everything")
	e.Run("destroy", "--skip-preview", "--parallel=1") // roles cannot be dropped at the same time
	e.wantRows("postgres", rolesAndDBsLeft, "")
}

// An example is the example's program, on a server of its own.
type example struct {
	*clitest.Stack
	t      *testing.T
	server *pgserver.Server
}

func newExample(t *testing.T) example {
	t.Helper()
	clitest.Check(t, toolchain.AddToPath(toolchain.PostgreSQLProvider))
	server, err := pgserver.Start()
	clitest.Check(t, err)
	t.Cleanup(func() { clitest.Check(t, server.Stop()) })

	stack := clitest.New(t)
	stack.Install("postgresql", toolchain.PostgreSQLProvider.Version(), clitest.Build(t, "./pulumi-resource-postgresql"))
	stack.CopyProgram("program")
	stack.KeepSecret(server.Password, firstPassword, secondPassword, analystPassword)
	stack.Run("config", "set-all", "--plaintext", "postgresql:port="+server.Port, "--secret", "postgresql:password="+server.Password,
		"--secret", "appPassword="+firstPassword, "--secret", "analystPassword="+analystPassword)
	return example{stack, t, server}
}

func (e example) edit(old, replacement string) {
	e.t.Helper()
	program, err := os.ReadFile(filepath.Join(e.Dir, "Pulumi.yaml"))
	clitest.Check(e.t, err)
	if n := strings.Count(string(program), old); n != 1 {
		e.t.Fatalf("the program has %q %d times", old, n)
	}
	e.WriteProgram(strings.Replace(string(program), old, replacement, 1))
}

func (e example) up(changes map[string]string) {
	e.t.Helper()
	e.WantChanges(e.Run("up", "--skip-preview", "--diff"), changes)
}

func (e example) sql(database, query string) string {
	e.t.Helper()
	rows, err := e.server.SQL(database, query)
	clitest.Check(e.t, err)
	return rows
}

func (e example) wantRows(database, query, want string) {
	e.t.Helper()
	if got := e.sql(database, query); got != want {
		e.t.Fatalf("%s\nreturns %q, want %q", query, got, want)
	}
}

func (e example) wantLogin(role, password string, accepted bool) {
	e.t.Helper()
	if _, err := e.server.SQLAs(role, password, "shop", "select 1"); (err == nil) != accepted {
		e.t.Fatalf("logging in as %s with %q: %v; want accepted to be %t", role, password, err, accepted)
	}
}
