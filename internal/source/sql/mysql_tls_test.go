package sql

import (
	"io"
	"net"
	"net/url"
	"strings"
	"testing"

	"github.com/signpost/signpost/internal/testenv/testdb"
)

// greetingWithoutTLS is a server's first packet, which offers protocol 4.1 and no TLS.
const greetingWithoutTLS = "\x0a8.0\x00\x01\x00\x00\x0012345678\x00\x01\x82\x21\x02\x00\x08\x00\x15" +
	"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00123456789012\x00mysql_native_password\x00"

// logsIn reports whether a client with these options sends anything to a server that has no TLS.
func logsIn(t *testing.T, options string) bool {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	sent := make(chan bool, 1)
	go func() {
		defer close(sent)
		conn, err := listener.Accept()
		listener.Close()
		if err != nil {
			return
		}
		defer conn.Close()
		_, _ = conn.Write(append([]byte{byte(len(greetingWithoutTLS)), 0, 0, 0}, greetingWithoutTLS...))
		_, err = io.ReadFull(conn, make([]byte, 32))
		sent <- err == nil
	}()
	if db, err := openDatabase("mysql://me:secret@" + listener.Addr().String() + "/shop?" + options); err == nil {
		_ = db.PingContext(t.Context())
		db.Close()
	}
	listener.Close()
	return <-sent
}

func TestMySQLNeverLogsInWithoutTheTLSThatWasAskedFor(t *testing.T) {
	for _, options := range []string{"", "ssl-mode=DISABLED", "ssl-mode=PREFERRED"} {
		if !logsIn(t, options) {
			t.Errorf("%q: no login", options)
		}
	}
	for options := range strings.FieldsSeq(`ssl-mode=REQUIRED sslMode=verify_ca ssl_mode=VERIFY_IDENTITY sslmode=require ssl-mode= ssl-mode=yes
		ssl=true useSSL=true ssl-ca=missing.pem tls=true ssl-mode=REQUIRED&tls=false ssl-mode=DISABLED&sslmode=require`) {
		if logsIn(t, options) {
			t.Errorf("%q: logged in without TLS", options)
		}
	}
}

func TestMySQLChecksAsMuchOfACertificateAsIsAskedFor(t *testing.T) {
	address, db := testdb.MariaDB(t)
	var certificate string // self-signed, and for another host's name
	if err := db.QueryRowContext(t.Context(), "SELECT @@ssl_cert").Scan(&certificate); err != nil {
		t.Fatal("the server has no certificate:", err)
	}
	const connection = `SELECT IF(variable_value = '', '/plain', '/tls') AS url FROM information_schema.session_status WHERE variable_name = 'Ssl_cipher'`
	trusted := "&ssl-ca=" + url.QueryEscape(certificate)
	for options, want := range map[string]string{
		"ssl-mode=DISABLED":                  `"/plain"`,
		"ssl-mode=PREFERRED":                 `"/tls"`,
		"ssl-mode=REQUIRED":                  `"/tls"`,
		"ssl-mode=VERIFY_CA" + trusted:       `"/tls"`,
		"ssl-mode=VERIFY_CA":                 "unknown authority",
		"ssl-mode=VERIFY_IDENTITY" + trusted: "cannot validate certificate for 127.0.0.1",
	} {
		if got := query(t, address+"?"+options, connection); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", options, got, want)
		}
	}
}
