// Package nginx runs nginx on loopback, for tests and benchmarks.
package nginx

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/signpost/signpost/internal/testenv"
)

const frame = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off; sendfile on; keepalive_requests 1000000;
  client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
  types { text/html html htm; text/plain txt; application/xml xml; text/css css; text/javascript js; image/png png; image/svg+xml svg; }
  default_type application/octet-stream;
  %s
}`

// Servers returns the server blocks of a configuration, given the address to listen on.
type Servers func(listen string) string

// Folder serves the files under root.
func Folder(root string) Servers {
	return func(listen string) string { return fmt.Sprintf("server { listen %s; root %q; }", listen, root) }
}

// Serve runs nginx until the test ends, and returns its URL.
func Serve(t testing.TB, servers Servers) string {
	t.Helper()
	testenv.Tool(t, "nginx")
	url, stop, err := Start(t.TempDir(), servers)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return url
}

// Start runs nginx with its own files in dir, and returns once it answers.
func Start(dir string, servers Servers) (url string, stop func(), err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	address, config := free.Addr().String(), filepath.Join(dir, "nginx.conf")
	if err := errors.Join(free.Close(), os.WriteFile(config, fmt.Appendf(nil, frame, servers(address)), 0o600)); err != nil {
		return "", nil, err
	}
	cmd := exec.Command("nginx", "-p", dir, "-c", config, "-e", "stderr")
	if err := cmd.Start(); err != nil {
		return "", nil, err
	}
	stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	for range 1000 {
		if conn, err := net.Dial("tcp", address); err == nil {
			return "http://" + address, stop, conn.Close()
		}
		time.Sleep(10 * time.Millisecond)
	}
	stop()
	complaint, _ := exec.Command("nginx", "-t", "-p", dir, "-c", config, "-e", "stderr").CombinedOutput()
	return "", nil, fmt.Errorf("nginx did not start: %s", complaint)
}
