package polite

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/robots"
)

const (
	robotsPath     = "/robots.txt"
	maxRobotsBytes = engine.MaxRobotsSize + 32<<10 // enough to see that the file is longer, and to end its last line
	defaultMaxAge  = 24 * time.Hour
	failureMaxAge  = time.Minute
	staleMaxAge    = 30 * 24 * time.Hour // how long an old copy stands in for an unreachable file
)

// site is what one fetch of an origin's robots.txt found. It is replaced when it expires.
type site struct {
	file        *robots.File // nil when unreachable
	unreachable error
	size        int
	fetched     time.Time // when file was
	expires     time.Time
	queue       queue

	last atomic.Pointer[agentPolicy] // most crawlers have one name
}

type agentPolicy struct {
	agent  string
	policy *robots.Policy
}

func (s *site) policy(agent string) *robots.Policy {
	last := s.last.Load()
	if last == nil || last.agent != agent {
		last = &agentPolicy{agent, s.file.For(agent)}
		s.last.Store(last)
	}
	return last.policy
}

// site returns what is known of an origin, fetching its robots.txt if need be. It fails only when ctx is done.
func (t *Transport) site(ctx context.Context, origin, userAgent string) (*site, error) {
	return t.cache.get(ctx, origin, t.MaxOrigins, func(old *site) *site {
		// Others wait for this fetch too, so it must outlive the request that started it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cmp.Or(t.Timeout, fetch.DefaultTimeout))
		defer cancel()
		text, status, err := t.download(ctx, origin, userAgent)
		return t.renew(old, text, status, err)
	})
}

// renew returns the site that follows old, which may be nil.
func (t *Transport) renew(old *site, text []byte, status int, err error) *site {
	now, maxAge := time.Now(), cmp.Or(t.MaxAge, defaultMaxAge)
	if err != nil || status == http.StatusTooManyRequests {
		maxAge = min(maxAge, failureMaxAge)
	}
	s := &site{expires: now.Add(maxAge), queue: newQueue()}
	if old != nil {
		s.queue = old.queue
	}
	switch {
	case err == nil:
		s.file, s.size, s.fetched = robots.Parse(text), len(text), now
	case old != nil && old.file != nil && now.Sub(old.fetched) < staleMaxAge:
		s.file, s.size, s.fetched = old.file, old.size, old.fetched
	default:
		s.unreachable = err
	}
	return s
}

// download returns no text when the origin has no file, and an error when the file is unreachable.
func (t *Transport) download(ctx context.Context, origin, userAgent string) (text []byte, status int, err error) {
	header := http.Header{"Accept": {"text/plain,*/*;q=0.8"}}
	if userAgent != "" {
		header.Set("User-Agent", userAgent)
	}
	limits := fetch.Limits{Redirects: fetch.RobotsRedirects, Bytes: maxRobotsBytes}
	response, err := fetch.Get(ctx, t.base(), origin+robotsPath, header, limits)
	if failure, ok := errors.AsType[*fetch.Error](err); ok && failure.Cause == fetch.BadRedirect {
		return nil, failure.Status, nil
	}
	if err != nil {
		return nil, engine.NoAnswer, err
	}
	defer fetch.Discard(response.Body)

	switch engine.RFC.Access(response.Status) {
	case engine.BlockAll:
		err = response.Err()
	case engine.ByRules:
		text, err = io.ReadAll(io.LimitReader(response.Body, maxRobotsBytes))
	}
	return text, response.Status, err
}
