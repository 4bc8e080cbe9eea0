package server

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/notify"
	"github.com/signpost/signpost/internal/state"
	"github.com/signpost/signpost/internal/store"
)

func (s *Server) notify(ctx context.Context, site store.Site) (result, error) {
	if !site.Notifies() {
		return result{}, nil
	}
	read, err := s.loadState(ctx, site)
	if err != nil {
		return result{}, err
	}
	siteClient, err := s.siteClient()
	if err == nil {
		siteClient, err = siteClient.StandIn(baseOf(site).String(), startURL(site))
	}
	if err != nil {
		return result{}, err
	}
	defer siteClient.Close()
	// The operator named the endpoints, so they may be private.
	network := s.Network
	network.Named = []string{s.IndexNowEndpoint, s.BaiduEndpoint}
	services, err := fetch.New(network)
	if err != nil {
		return result{}, err
	}
	defer services.Close()

	options := s.notifyOptions(site)
	options.Site, options.Services = siteClient, services
	// Any server may be asked for the key file, and this gives each the time to learn of it.
	if err := fetch.Sleep(ctx, 2*pollInterval); err != nil {
		return result{}, err
	}
	update := func(ctx context.Context, change func(*state.State)) error { return s.updateState(ctx, site.ID, change) }
	results, err := notify.Run(ctx, &queue{read.State, update, map[state.Service]map[string]state.Change{}, map[state.Service][]string{}}, options)
	return notifyResult(results, err), nil
}

func (s *Server) notifyOptions(site store.Site) notify.Options {
	options := notify.Options{Baidu: notify.Baidu{Token: site.BaiduToken, Endpoint: s.BaiduEndpoint}}
	if site.IndexNow {
		key := site.IndexNowKey
		options.IndexNow = notify.IndexNow{Key: key, Endpoint: s.IndexNowEndpoint, KeyLocation: baseOf(site).File(keyFileName(key))}
	}
	return options
}

func notifyResult(results []notify.Result, failure error) result {
	counts := map[string]int{}
	var sentences []string
	for _, r := range results {
		counts["sent"] += r.Sent
		counts["pending"] += r.Pending
		counts["rejected"] += len(r.Rejected)
		sentence := fmt.Sprintf("Told %s of %s", notify.Title(r.Service), english.Count(r.Sent, "page"))
		if len(r.Rejected) > 0 {
			sentence += fmt.Sprintf("; it rejected %s, such as %s", english.Number(len(r.Rejected)), r.Rejected[0].URL)
		}
		if len(r.OverQuota) > 0 {
			sentence += fmt.Sprintf("; its daily quota leaves %s for later", english.Number(r.Pending))
		}
		sentences = append(sentences, sentence)
	}
	ended := result{outcome: succeeded(counts, "%s", strings.Join(sentences, ". "))}
	switch {
	case failure != nil:
		ended = result{failed("%v", failure), time.Now().Add(retryDelay)}
		ended.outcome.Counts = counts
	case counts["pending"] > 0:
		ended.next = nextOn(store.Hourly)
	case counts["sent"]+counts["rejected"] == 0:
		ended.outcome.Summary = "No changed page is waiting"
	}
	return ended
}

// queue is a site's queue as it was when a run began. Builds go on while the run waits for the
// network, so it settles a URL in the newest state only if that has not changed again.
type queue struct {
	read   *state.State
	update func(context.Context, func(*state.State)) error
	given  map[state.Service]map[string]state.Change // what Pending returned, by URL
	told   map[state.Service][]string
}

func (q *queue) Pending(service state.Service) []state.Change {
	changes := q.read.Pending(service)
	q.given[service] = byURL(changes)
	return changes
}

func (q *queue) Settle(service state.Service, urls []string) {
	q.told[service] = append(q.told[service], urls...)
}

func (q *queue) Save(ctx context.Context) error {
	defer clear(q.told)
	return q.update(ctx, func(newest *state.State) {
		for service, urls := range q.told {
			then, now := q.given[service], byURL(newest.Pending(service))
			newest.Settle(service, slices.DeleteFunc(slices.Clone(urls), func(url string) bool { return then[url] != now[url] }))
		}
	})
}

func byURL(changes []state.Change) map[string]state.Change {
	found := make(map[string]state.Change, len(changes))
	for _, change := range changes {
		found[change.URL] = change
	}
	return found
}

// prepareNotify checks a request to notify now, and queues every URL if it asks for that.
func (s *Server) prepareNotify(r request, site store.Site) error {
	if !site.Notifies() {
		return invalidf("the site notifies nobody: set indexNow or baiduToken first")
	}
	all, err := r.flag("all")
	if err != nil || !all {
		return err
	}
	return s.updateState(r.Context(), site.ID, func(current *state.State) {
		for _, service := range s.notifyOptions(site).Named() {
			current.QueueAll(service)
		}
	})
}
