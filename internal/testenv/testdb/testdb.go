// Package testdb gives a test an empty database of its own on a real server.
package testdb

import (
	"crypto/rand"
	"database/sql"
	"net/url"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver

	"github.com/signpost/signpost/internal/testenv"
)

// Postgres returns the postgres:// URL of a new database, and a connection to it.
func Postgres(t testing.TB) (string, *sql.DB) {
	t.Helper()
	return create(t, "SIGNPOST_POSTGRES", "pgx", " WITH (FORCE)", (*url.URL).String)
}

// MariaDB returns the mysql:// URL of a new database, and a connection to it.
func MariaDB(t testing.TB) (string, *sql.DB) {
	t.Helper()
	return create(t, "SIGNPOST_MYSQL", "mysql", "", func(u *url.URL) string {
		config := mysql.NewConfig()
		config.User, config.Net, config.Addr, config.DBName = u.User.Username(), "tcp", u.Host, u.Path[1:]
		config.Passwd, _ = u.User.Password()
		config.MultiStatements = true
		return config.FormatDSN()
	})
}

func create(t testing.TB, setting, driver, dropOptions string, dsn func(*url.URL) string) (string, *sql.DB) {
	t.Helper()
	address, err := url.Parse(testenv.Setting(t, setting))
	if err != nil {
		t.Fatal(err)
	}
	open := func() *sql.DB {
		db, err := sql.Open(driver, dsn(address))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = db.Close() })
		return db
	}
	server, name := open(), "test_"+strings.ToLower(rand.Text())
	if _, err := server.Exec("CREATE DATABASE " + name); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Exec("DROP DATABASE " + name + dropOptions) })
	address.Path = "/" + name
	return address.String(), open()
}
