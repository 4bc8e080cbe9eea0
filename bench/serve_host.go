package main

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib" // the "pgx" driver
)

const hostToken = "the-benchmark's-token"

// host is a running signpost serve.
type host struct {
	public, private string
	pid             int
	stop            func()
}

func (s *session) startHost(database string) *host {
	public, private := freeAddress(), freeAddress()
	cmd := exec.Command(s.signpost, "serve", "--listen", public, "--admin-listen", private, "--database", database, "--log-level", "warn")
	cmd.Env = append(os.Environ(), "SIGNPOST_ADMIN_TOKEN="+hostToken)
	h := &host{public: "http://" + public, private: "http://" + private}
	h.pid, h.stop = startListener(cmd, private)
	h.admin("GET", "/readyz", "")
	return h
}

func startListener(cmd *exec.Cmd, address string) (pid int, stop func()) {
	cmd.Stderr = os.Stderr
	check(cmd.Start())
	await(func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return cmd.Process.Pid, func() { _, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait() }
}

func freeAddress() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

func await(done func() bool) {
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			check(errors.New("gave up waiting for the server"))
		}
	}
}

func (h *host) peakMiB() float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", h.pid)))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)) / 1024
}

func (h *host) call(method, path, body string) { h.admin(method, "/api/sites/"+path, body) }

func (h *host) admin(method, path, body string) string {
	request := must(http.NewRequest(method, h.private+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+hostToken)
	return answerTo(request)
}

func (h *host) file(domain, path string) string {
	request := must(http.NewRequest(http.MethodGet, h.public+path, nil))
	request.Host = domain
	return answerTo(request)
}

// hostClient asks for no gzip, as wrk doesn't.
var hostClient = &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 8}

func answerTo(request *http.Request) string {
	response, err := hostClient.RoundTrip(request)
	check(err)
	defer response.Body.Close()
	body := string(must(io.ReadAll(response.Body)))
	if response.StatusCode/100 != 2 {
		check(fmt.Errorf("%s %s: %s: %s", request.Method, request.URL, response.Status, body))
	}
	return body
}

// newPostgresDatabase makes an empty database on the server that SIGNPOST_POSTGRES names.
func newPostgresDatabase() (address string, drop func()) {
	server := os.Getenv("SIGNPOST_POSTGRES")
	if server == "" {
		check(errors.New("SIGNPOST_POSTGRES is not set"))
	}
	db, name := must(sql.Open("pgx", server)), fmt.Sprintf("bench_%d", time.Now().UnixNano())
	must(db.Exec("CREATE DATABASE " + name))
	parsed := must(url.Parse(server))
	parsed.Path = "/" + name
	return parsed.String(), func() {
		_, err := db.Exec("DROP DATABASE " + name + " WITH (FORCE)")
		check(errors.Join(err, db.Close()))
	}
}
