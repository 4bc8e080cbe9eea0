package tasks

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/signpost/signpost/internal/crawl"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/source/pagesource"
	"github.com/signpost/signpost/internal/store"
)

// crawl is the task that fills a site's entries from its pages.
func (r *Runner) crawl(ctx context.Context, run store.Run, site store.Site) (store.Result, error) {
	update := &listUpdate{allowShrink: run.Args.AllowShrink, counts: map[string]int{}}
	result, err := r.crawlInto(ctx, run, site, update)
	if errors.Is(err, store.ErrListTooLarge) {
		err = siteError{err}
	}
	if fault, ok := errors.AsType[siteError](err); ok {
		outcome := failed(message.New("tasks.crawl-refused").Cause("cause", fault.cause), update.counts)
		return store.Result{Outcome: outcome, Next: afterFailure(site.Crawl)}, nil
	}
	return result, err
}

func (r *Runner) crawlInto(ctx context.Context, run store.Run, site store.Site, update *listUpdate) (store.Result, error) {
	t, err := r.beginTurn(ctx, run, site)
	if err != nil {
		return store.Result{}, err
	}
	defer t.end()
	plan, err := r.crawlPlan(ctx, site)
	if err != nil {
		return store.Result{}, err
	}
	plan.AcceptRemovals = update.allowShrink
	s, err := t.take(ctx, plan)
	if err != nil {
		return store.Result{}, err
	}
	if err := crawl.Err(s); err != nil {
		if s.Removals > 0 {
			update.counts["lost"] = s.Removals
		}
		return store.Result{}, siteError{err}
	}
	if err := update.read(site, s); err != nil {
		return store.Result{}, siteError{err}
	}
	changed, err := r.store.RewriteEntries(ctx, run, update.apply)
	if err != nil {
		return store.Result{}, err
	}
	r.BuildIfSmall(ctx, changed)
	result := store.Result{Outcome: update.outcome(), Snapshot: store.NewFile()}
	return result, s.WriteAll(result.Snapshot)
}

// crawlPlan has the crawl visit all that an earlier one told us of, even where no link leads there now.
func (r *Runner) crawlPlan(ctx context.Context, site store.Site) (crawl.Plan, error) {
	type page struct {
		url         string
		fingerprint uint64
	}
	var known []page
	var refused []string
	base := site.Base()
	for entries, err := range r.store.Entries(ctx, site.ID) {
		if err != nil {
			return crawl.Plan{}, err
		}
		for _, entry := range entries {
			switch {
			case !entry.Crawled && entry.HasVerdict():
				refused = append(refused, urlOf(base, entry))
			case entry.Crawled && entry.Counts(), entry.PageJSON != nil:
				known = append(known, page{urlOf(base, entry), entry.Fingerprint})
			}
		}
	}
	return crawl.Plan{
		Want: pagesource.Want(site.Model(), true),
		Known: func(yield func(string, uint64) bool) {
			for _, p := range known {
				if !yield(p.url, p.fingerprint) {
					return
				}
			}
		},
		Visit: slices.Values(refused),
		IsOwn: func(url string) bool {
			_, found := site.Sitemaps[strings.TrimPrefix(url, base.String())]
			return found
		},
	}, nil
}
