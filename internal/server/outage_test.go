package server

import (
	"io"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/internal/testenv/testdb"
)

func TestServersThatSharePostgreSQLShareSitesSessionsAndTasks(t *testing.T) {
	t.Parallel()
	database, _ := testdb.Postgres(t)
	one, two := startOn(t, database), startOn(t, database)
	one.save("a.example", "mirrors", []string{"b.example"})
	eventually(t, "the new site", func() bool { return two.get("b.example", "/sitemap.xml").status == 200 })

	browser := one.signedIn(operatorToken)
	browser.admin = two.admin
	browser.save("a.example", "robotsText", "# from two")
	eventually(t, "the new rules", func() bool { return strings.Contains(one.robots("a.example"), "# from two") })

	one.putEntries("a.example", numbered("/", store.SmallList+1))
	one.stop() // before or during the build
	eventually(t, "the other server's build", func() bool { return len(two.listed("a.example")) == store.SmallList+1 })
}

func TestAChangeThatWasNotBuiltIsBuiltAtTheNextStart(t *testing.T) {
	t.Parallel()
	database := newDatabase(t)
	db := must(store.Open(t.Context(), database))
	site := must(db.SaveSite(t.Context(), "a.example", "operator", func(*store.Site) error { return nil }))
	must(db.AddEntries(t.Context(), site.ID, []*store.Entry{{Key: "/a", JSON: []byte(`{"url":"/a"}`)}}))
	must(0, db.Close())

	s := startOn(t, database)
	eventually(t, "the build", func() bool {
		got := s.get("a.example", "/sitemap.xml")
		if got.status != 200 && got.status != 503 {
			t.Fatalf("status %d before the first build", got.status)
		}
		return slices.Equal(locs(got.body), []string{"https://a.example/a"})
	})
}

// cable carries connections to a database, and can be pulled.
type cable struct {
	sync.Mutex
	pulled bool
	open   []net.Conn
}

func layCable(t *testing.T, database string) (*cable, string) {
	c, listener, address := &cable{}, must(net.Listen("tcp", "127.0.0.1:0")), must(url.Parse(database))
	t.Cleanup(func() { _ = listener.Close() })
	go func(target string) {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			c.connect(near, must(net.Dial("tcp", target)))
		}
	}(address.Host)
	address.Host = listener.Addr().String()
	return c, address.String()
}

func (c *cable) connect(near, far net.Conn) {
	carry := func(to, from net.Conn) {
		_, _ = io.Copy(to, from)
		_ = to.Close()
	}
	c.Lock()
	defer c.Unlock()
	if c.pulled {
		_ = near.Close()
	}
	c.open = append(c.open, near)
	go carry(near, far)
	go carry(far, near)
}

func (c *cable) pull(pulled bool) {
	c.Lock()
	defer c.Unlock()
	c.pulled = pulled
	for _, conn := range c.open {
		_ = conn.Close()
	}
}

func TestCachedFilesAreServedWhileTheDatabaseIsDown(t *testing.T) {
	t.Parallel()
	direct, _ := testdb.Postgres(t)
	link, database := layCable(t, direct)
	s := startOn(t, database)
	s.save("cached.example")
	s.save("uncached.example")
	listed := s.listed("cached.example")
	s.anonymous().call(200, "GET", "/readyz", "")

	link.pull(true)
	eventually(t, "the probe to fail", func() bool { return s.try("GET", "/readyz", "").status == 503 })
	s.anonymous().call(200, "GET", "/healthz", "")
	equal(t, s.listed("cached.example"), listed)
	contains(t, s.robots("uncached.example"), "Sitemap:")
	equal(t, s.get("uncached.example", "/sitemap.xml").status, 503)
	equal(t, s.get("unknown.example", "/robots.txt").status, 404)
	lacks(t, s.call(503, "PUT", "/api/sites/cached.example", ""), "127.0.0.1")
	contains(t, s.anonymous().call(200, "GET", "/metrics", ""), "signpost_database_up 0", "signpost_sites 2",
		`signpost_public_requests_total{answer="sitemap"} 2`, `signpost_tasks_total{result="done",task="build"}`)

	link.pull(false)
	eventually(t, "the probe to pass", func() bool { return s.try("GET", "/readyz", "").status == 200 })
	eventually(t, "a write", func() bool {
		return s.try("PUT", "/api/sites/uncached.example/entries", numbered("/", store.SmallList+1)).status == 200
	})
	eventually(t, "tasks to run again", func() bool { return len(locs(s.get("uncached.example", "/sitemap.xml").body)) > 1 })
}
