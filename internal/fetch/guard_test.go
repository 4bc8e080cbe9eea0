package fetch

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"
)

// fakeResolver answers in memory: a name that starts with "missing" doesn't exist, and any other is 127.0.0.1.
// With the ports of a test's own servers, even a broken guard reaches nothing else.
func fakeResolver() *net.Resolver {
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go answerDNS(server)
		return client, nil
	}}
}

func answerDNS(conn net.Conn) {
	defer conn.Close()
	var length uint16
	_ = binary.Read(conn, binary.BigEndian, &length)
	query, _ := io.ReadAll(io.LimitReader(conn, int64(length)))
	var message dnsmessage.Message
	if message.Unpack(query) != nil {
		return
	}
	message.Response, message.RecursionAvailable = true, true
	switch question := message.Questions[0]; {
	case strings.HasPrefix(question.Name.String(), "missing"):
		message.RCode = dnsmessage.RCodeNameError
	case question.Type == dnsmessage.TypeA:
		message.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class},
			Body:   &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
		}}
	}
	answer, _ := message.Pack()
	_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(answer))), answer...))
}

// as returns a server's URL under another name.
func as(name string, server *httptest.Server) string {
	return strings.Replace(server.URL, "127.0.0.1", name, 1)
}

func redirector(t *testing.T) *httptest.Server {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	})
}

func TestGuardRefusesPrivateHostsThatWereNotNamed(t *testing.T) {
	var reached atomic.Int64
	inner := serve(t, func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	site := as("site.test", redirector(t))

	for _, test := range []struct {
		target string
		allow  []string
		want   bool
	}{
		{as("inner.test", inner), nil, false},
		{inner.URL, nil, false},
		{as("[::ffff:127.0.0.1]", inner), nil, false},
		{as("inner.test", inner), []string{"other.test", "127.0.0.2"}, false},
		{as("site.test", inner), nil, true},
		{as("inner.test", inner), []string{"INNER.test"}, true},
		{as("inner.test", inner), []string{"127.0.0.1"}, true},
		{inner.URL, []string{"127.0.0.0/8"}, true},
		{inner.URL, []string{inner.Listener.Addr().String()}, true},
	} {
		reached.Store(0)
		client := newClient(t, Options{Named: []string{site, "robots.txt"}, Allow: test.allow})
		_, err := read(t, client, site+"/?to="+url.QueryEscape(test.target), pageLimits)
		if got := reached.Load() > 0; got != test.want {
			t.Errorf("%s with %v: reached is %v (error %v)", test.target, test.allow, got, err)
		}
		if !test.want {
			wantFailure(t, err, Refused, "--allow-address 127.0.0.1")
		}
	}
}

// The verdicts are asked of the guard alone: nothing is dialled.
func TestGuardVerdicts(t *testing.T) {
	guard := newGuard(nil)
	for address, want := range map[string]bool{
		"93.184.215.14": true, "2606:2800:21f::1": true, "64:ff9b::5db8:d70e": true,
		"10.1.2.3": false, "172.16.0.1": false, "192.168.1.1": false, "100.64.0.1": false, "169.254.1.1": false,
		"0.0.0.0": false, "::1": false, "::": false, "fe80::1%eth0": false, "fd00::1": false,
		"::ffff:10.0.0.1": false, "64:ff9b::a00:1": false,
	} {
		if got := guard.check(netip.MustParseAddr(address)) == nil; got != want {
			t.Errorf("%s: allowed is %v", address, got)
		}
	}
	for host, want := range map[string]bool{"example.com": true, "example.co.uk.": true, "пример.xn--p1ai": true, "wiki": false, "db.internal": false, "0x7f.1": false} {
		if got := looksPublic(host); got != want {
			t.Errorf("%s: looks public is %v", host, got)
		}
	}
	if _, err := New(Options{Allow: []string{"http://inner.test/"}}); err == nil {
		t.Error("a URL was taken as an address to allow")
	}
}

func TestGuardChecksTheTargetBehindAProxy(t *testing.T) {
	proxy := serve(t, func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "proxied ", r.URL.Hostname()) })
	proxyURL, _ := url.Parse(proxy.URL)
	client := newClient(t, Options{Named: []string{as("site.test", proxy)}, Proxy: http.ProxyURL(proxyURL)})

	for _, host := range []string{"site.test", "missing.example.com"} {
		if body, err := read(t, client, as(host, proxy), pageLimits); body != "proxied "+host {
			t.Errorf("%s: got %q, %v", host, body, err)
		}
	}
	for _, host := range []string{"inner.test", "127.0.0.1", "missing.internal"} {
		_, err := read(t, client, as(host, proxy), pageLimits)
		wantFailure(t, err, Refused, "private address")
	}
}

func TestSecretsGoToTheNamedSiteAlone(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
			return
		}
		_, password, _ := r.BasicAuth()
		fmt.Fprintf(w, "%s|%s|%s", r.Header.Get("X-Token"), password, r.UserAgent())
	}
	site, other := serve(t, echo), serve(t, echo)
	typed := as("me:p%40ss@site.test", site)
	client := newClient(t, Options{Named: []string{typed}, Allow: []string{"127.0.0.1"}, Header: http.Header{"X-Token": {"t0ken"}}})

	for to, want := range map[string]string{
		"/page":                "t0ken|p@ss|",
		as("other.test", site): "||",
		as("site.test", other): "||",
	} {
		if body, err := read(t, client, typed+"/?to="+to, pageLimits); body != want+DefaultUserAgent {
			t.Errorf("%s: got %q, %v", to, body, err)
		}
	}
	if _, err := read(t, client, typed+"/?to=ftp://files.test/", pageLimits); err == nil || strings.Contains(err.Error(), "p%40ss") {
		t.Errorf("want an error without the password, got %v", err)
	}

	secure, _ := url.Parse("https://site.test/")
	plain, _ := url.Parse("http://site.test/")
	if !(secrets{site: plain}).covers(secure) || (secrets{site: secure}).covers(plain) {
		t.Error("secrets must follow a move to https, and never one from it")
	}
}
