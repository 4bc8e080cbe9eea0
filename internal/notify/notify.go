// Package notify tells search engines which URLs have changed, through IndexNow and Baidu's push API.
//
// A URL leaves the queue only when its service has accepted it or called it invalid. So a run that
// fails or is killed loses nothing, though the next may send its last batches again.
package notify

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/signpost/signpost/internal/state"
	"github.com/signpost/signpost/internal/urls"
)

// Queue holds the changes that each service has yet to hear of.
type Queue interface {
	Pending(state.Service) []state.Change // the newest first; for Baidu, no removed URLs
	Settle(service state.Service, urls []string)
	Save(context.Context) error
}

// Options says whom to tell. A service with no key or token is left alone.
type Options struct {
	IndexNow IndexNow
	Baidu    Baidu
	// Site reads the key file and Services sends the URLs. They are apart so that a header that is
	// meant for the site never reaches an engine.
	Site, Services http.RoundTripper
}

// Result is what came of telling one service.
type Result struct {
	Service   state.Service `json:"service"`
	Sent      int           `json:"sent"`    // URLs that it accepted
	Pending   int           `json:"pending"` // URLs that wait for the next run
	Rejected  []Rejection   `json:"rejected,omitempty"`
	OverQuota []string      `json:"over_quota,omitempty"` // hosts whose quota for the day is used up
}

// Rejection is a URL that a service will never take.
type Rejection struct {
	URL    string `json:"url"`
	Reason string `json:"reason"`
}

// Named returns the services that have a key or a token.
func (o Options) Named() (services []state.Service) {
	if o.IndexNow.Key != "" {
		services = append(services, state.IndexNow)
	}
	if o.Baidu.Token != "" {
		services = append(services, state.Baidu)
	}
	return services
}

// Pending returns the URLs that [Run] would send to a service.
func Pending(queue Queue, service state.Service) []string {
	changes := queue.Pending(service)
	urls := make([]string, len(changes))
	for i, change := range changes {
		urls[i] = change.URL
	}
	return urls
}

// hostError is a failure that need not stop a service's other hosts.
type hostError struct{ error }

// Run sends each service what is pending for it, and saves the queue as it goes. One service's failure
// doesn't stop the other, and the results hold even with an error. No error shows the key or the token.
func Run(ctx context.Context, queue Queue, options Options) ([]Result, error) {
	var results []Result
	var failures []error
	ledger := &ledger{queue: queue}
	for _, service := range options.Named() {
		d := &delivery{Options: options, Result: Result{Service: service}, ledger: ledger}
		failures = append(failures, d.deliver(ctx))
		results = append(results, d.Result)
	}
	return results, errors.Join(append(failures, ledger.save(ctx))...)
}

// A delivery is one service's part of a run.
type delivery struct {
	Options
	Result
	ledger *ledger
}

func (d *delivery) deliver(ctx context.Context) error {
	send := d.IndexNow.send
	if d.Service == state.Baidu {
		send = d.Baidu.send
	}
	pending := Pending(d.ledger.queue, d.Service)
	d.Pending = len(pending)

	var failures []error
	hosts, urlsOf := byHost(pending)
	for _, host := range hosts {
		if d.ledger.err != nil {
			break
		}
		err := send(ctx, d, host, urlsOf[host])
		if err == nil {
			continue
		}
		failures = append(failures, fmt.Errorf("%s, for %s: %w", Title(d.Service), host, err))
		if _, goOn := errors.AsType[hostError](err); !goOn {
			break
		}
	}
	return errors.Join(failures...)
}

// done records a service's last word on some URLs, and reports whether more may be sent: not when
// the queue can't be saved.
func (d *delivery) done(ctx context.Context, urls []string, accepted int) bool {
	d.Sent += accepted
	d.Pending -= len(urls)
	d.ledger.settle(d.Service, urls)
	return !d.ledger.isDue() || d.ledger.save(ctx) == nil
}

// byHost groups URLs, keeping their order.
func byHost(all []string) (hosts []string, urlsOf map[string][]string) {
	urlsOf = map[string][]string{}
	for _, url := range all {
		host := hostOf(url)
		if urlsOf[host] == nil {
			hosts = append(hosts, host)
		}
		urlsOf[host] = append(urlsOf[host], url)
	}
	return hosts, urlsOf
}

// hostOf returns a normalized URL's host, with its port if it has one.
func hostOf(url string) string {
	origin, _ := urls.Split(url)
	_, host, _ := strings.Cut(origin, "://")
	return host
}

// Title returns a service's name as its owners write it.
func Title(service state.Service) string {
	if service == state.Baidu {
		return "Baidu"
	}
	return "IndexNow"
}
