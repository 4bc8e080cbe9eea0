package store

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/signpost/signpost/internal/testenv/testdb"
)

// onBoth runs a test on an empty SQLite database and on an empty PostgreSQL one.
func onBoth(t *testing.T, test func(*testing.T, *Store)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, open(t, "sqlite:"+filepath.Join(t.TempDir(), "new folder", "a?b#c%.db"))) })
	t.Run("postgres", func(t *testing.T) {
		address, _ := testdb.Postgres(t)
		test(t, open(t, address))
	})
}

func open(t *testing.T, address string) *Store {
	t.Helper()
	s, err := Open(t.Context(), address)
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(Entry{}), cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func is(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got error %v, want %v", got, want)
	}
}

func withMirrors(t *testing.T, s *Store, domain string, mirrors ...string) (Site, error) {
	return s.SaveSite(t.Context(), domain, "operator", func(site *Site) error {
		site.Mirrors = mirrors
		return nil
	})
}

func entriesAt(keys ...string) (entries []*Entry) {
	for _, key := range keys {
		entries = append(entries, &Entry{Key: key, JSON: fmt.Appendf(nil, `{"url":%q}`, key)})
	}
	return entries
}

func TestADomainBelongsToOneSite(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		a := must(withMirrors(t, s, "a.example", "www.a.example"))
		_, err := withMirrors(t, s, "www.a.example")
		is(t, err, DomainTakenError{"www.a.example", "a.example"})
		_, err = withMirrors(t, s, "b.example", "a.example")
		is(t, err, DomainTakenError{"a.example", "a.example"})
		_, err = s.Site(t.Context(), "b.example")
		is(t, err, ErrNotFound)

		check(t, s.DeleteSite(t.Context(), a.ID))
		is(t, s.DeleteSite(t.Context(), a.ID), ErrNotFound)
		equal(t, must(withMirrors(t, s, "b.example", "a.example", "www.a.example")).Version, 1)
	})
}

func TestSavesAtOnceEachSeeTheLastAndBecomeVersions(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		var editors sync.WaitGroup
		for range 8 {
			editors.Go(func() {
				must(s.SaveSite(t.Context(), "a.example", "owner", func(site *Site) error {
					site.RobotsText += "#\x00\n"
					return nil
				}))
			})
		}
		editors.Wait()
		site := must(withMirrors(t, s, "a.example")) // no change, so no version
		equal(t, site.Version, 8)
		equal(t, strings.Count(site.RobotsText, "#"), 8)
		versions := must(s.Saves(t.Context(), site.ID, 4, 2))
		equal(t, []int64{versions[0].Number, versions[1].Number}, []int64{3, 2})
		equal(t, strings.Count(must(s.Version(t.Context(), site.ID, 3)).RobotsText, "#"), 3)
	})
}

func TestSearchFindsAnyDomainInEitherSpelling(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		must(withMirrors(t, s, "a.example", "shop.test"))
		must(withMirrors(t, s, "b.example"))
		must(withMirrors(t, s, "xn--e1afmkfd.xn--p1ai"))
		find := func(search, after string) (domains []string) {
			for _, site := range must(s.Sites(t.Context(), Query{Search: search, After: Cursor{Domain: after}, Limit: 2})) {
				domains = append(domains, site.Domain)
			}
			return domains
		}
		equal(t, find("", ""), []string{"a.example", "b.example"})
		equal(t, find("", "b.example"), []string{"xn--e1afmkfd.xn--p1ai"})
		equal(t, find("SHOP", ""), []string{"a.example"})
		equal(t, find("ПРИМЕР", ""), []string{"xn--e1afmkfd.xn--p1ai"})
		equal(t, find("%", ""), nil)
		equal(t, find("_", ""), nil)
	})
}

func TestPublishKeepsTheSitemapsAndTheStateInStep(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx, first := t.Context(), must(withMirrors(t, s, "a.example"))
		text := func(name string) string {
			content, _, err := s.OpenFile(ctx, first.ID, name)
			if err != nil {
				return err.Error()
			}
			return string(must(io.ReadAll(content)))
		}
		old := Files{"sitemap.xml": FileOf("index"), "sitemap-pages-1.xml": FileOf("child")}
		must(s.Publish(ctx, first, Output{Sitemaps: old, State: FileOf("one")}))
		_, err := s.Publish(ctx, first, Output{})
		is(t, err, ErrOvertaken)
		is(t, s.SaveState(ctx, first, FileOf("late")), ErrOvertaken)
		equal(t, must(s.Unbuilt(ctx)), nil)

		second := must(s.SiteByID(ctx, first.ID))
		must(s.AddEntries(ctx, first.ID, entriesAt("/during-the-build")))
		must(s.Publish(ctx, second, Output{Sitemaps: Files{"sitemap.xml": FileOf("list")}}))
		equal(t, []string{text("sitemap.xml"), text("sitemap-pages-1.xml"), text(StateFile)}, []string{"list", "not found", "one"})
		equal(t, must(s.Unbuilt(ctx)), []int64{first.ID})
		equal(t, must(s.Status(ctx, first.ID, Build)).Due.IsZero(), false)
	})
}

func TestChangesReportsEachChangeOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		var clock int64
		poll := func() (seen []string) {
			clock = must(s.Changes(t.Context(), clock,
				func(int64) { seen = append(seen, "deleted") },
				func(site Site) { seen = append(seen, site.Domain) }))
			return seen
		}
		a := must(withMirrors(t, s, "a.example"))
		must(withMirrors(t, s, "b.example"))
		equal(t, poll(), []string{"a.example", "b.example"})
		equal(t, poll(), nil)
		check(t, s.DeleteSite(t.Context(), a.ID))
		must(withMirrors(t, s, "b.example", "a.example"))
		equal(t, poll(), []string{"deleted", "b.example"})
	})
}

func TestTokensAndSessions(t *testing.T) {
	onBoth(t, func(t *testing.T, s *Store) {
		ctx, id := t.Context(), must(withMirrors(t, s, "a.example")).ID
		equal(t, must(s.OfferOperatorToken(ctx, "first")), true)
		equal(t, must(s.OfferOperatorToken(ctx, "second")), false)
		equal(t, must(s.OperatorTokenHash(ctx)), "first")
		check(t, s.RevokeOperatorToken(ctx))
		equal(t, must(s.OperatorTokenHash(ctx)), "")

		check(t, s.SetTokenHash(ctx, id, "hash"))
		equal(t, must(s.SiteByTokenHash(ctx, "hash")).HasToken, true)
		check(t, s.SetTokenHash(ctx, id, ""))
		for _, hash := range []string{"hash", ""} {
			_, err := s.SiteByTokenHash(ctx, hash)
			is(t, err, ErrNotFound)
		}

		sessions := Sessions{s}
		find := func(token string) string {
			data, _, err := sessions.Find(token)
			check(t, err)
			return string(data)
		}
		check(t, sessions.Commit("live", []byte("data"), time.Now().Add(time.Hour)))
		check(t, sessions.Commit("expired", []byte("data"), time.Now().Add(-time.Second)))
		equal(t, []string{find("live"), find("expired")}, []string{"data", ""})
		check(t, sessions.Delete("live"))
		equal(t, find("live"), "")
	})
}

func TestServersThatStartTogetherMigrateOnce(t *testing.T) {
	t.Parallel()
	address, _ := testdb.Postgres(t)
	var servers sync.WaitGroup
	for range 3 {
		servers.Go(func() {
			s, err := Open(t.Context(), address)
			if err == nil {
				err = s.Close()
			}
			is(t, err, nil)
		})
	}
	servers.Wait()
}

func TestOpenRefusesWithTheCause(t *testing.T) {
	t.Parallel()
	newer, text := filepath.Join(t.TempDir(), "newer.db"), filepath.Join(t.TempDir(), "notes.txt")
	must(open(t, "sqlite:"+newer).writer.Exec(`INSERT INTO signpost_schema (version_id, is_applied) VALUES (999, true)`))
	if mode := must(os.Stat(newer)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("a new database has mode %v", mode)
	}
	check(t, os.WriteFile(text, []byte(strings.Repeat("not a database\n", 100)), 0o600))
	for address, want := range map[string]string{
		"sqlite:" + newer:                    "upgrade Signpost",
		"sqlite:" + text:                     "not a database",
		"sqlite:":                            "name a file",
		"mysql://me:secret@127.0.0.1/db":     "sqlite:PATH or postgres://",
		"postgres://me:secret/@127.0.0.1/db": "percent-encode the password",
	} {
		if _, err := Open(t.Context(), address); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}
