package crawl

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync"

	"github.com/signpost/signpost/internal/discover"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/htmlpage"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pages"
)

// recordOf reads an answer. A body that can't be read gives a failed record, and the error too.
func recordOf(ctx context.Context, url string, response *http.Response, want htmlpage.Want) (pages.Record, error) {
	r := pages.Record{URL: url, Status: response.StatusCode}
	location, err := fetch.Location(response, url)
	switch status := r.Status; {
	case isChallenge(url, response):
		r.Kind, r.Problem = pages.Refused, discover.Challenged(status)
	case err != nil:
		r.Kind, r.Problem = pages.Dead, reasonOf(err)
	case location != "":
		r.Kind, r.Location = pages.Redirect, location
	case status == http.StatusUnauthorized, status == http.StatusForbidden, status == http.StatusProxyAuthRequired:
		r.Kind = pages.Refused
	case status >= http.StatusInternalServerError, slices.Contains(notYet, status):
		r.Kind = pages.Failed
	case status/100 != 2, status == http.StatusNoContent:
		r.Kind = pages.Dead
	default:
		if err := readBody(&r, response, want); err != nil {
			err = fetch.Explain(ctx, url, err)
			return failed(url, status, err), err
		}
		if r.FailedLate {
			return failed(url, status, message.New("crawl.failed-late").Digits("status", status).Err()), nil
		}
	}
	return r, nil
}

// notYet holds the statuses, besides 5xx, that say nothing of what is at a URL.
var notYet = []int{http.StatusAccepted, http.StatusNotModified, http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests}

func isChallenge(url string, response *http.Response) bool {
	var head []byte
	if status := response.StatusCode; status >= http.StatusBadRequest && status != http.StatusNotFound && status != http.StatusGone {
		head, _ = io.ReadAll(io.LimitReader(response.Body, 16<<10)) // the status stands, whatever became of the body
	}
	return discover.IsChallenge(&fetch.Response{URL: url, Status: response.StatusCode, Header: response.Header}, head)
}

func failed(url string, status int, err error) pages.Record {
	return pages.Record{URL: url, Kind: pages.Failed, Status: status, Problem: reasonOf(err)}
}

func reasonOf(err error) message.Message {
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		return failure.Reason
	}
	return message.Of(err)
}

// smallPage is the size under which a page's text is always read: it may be an error's, or an app's empty shell.
const smallPage = 4 << 10

var bodyReaders = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, smallPage) }}

func readBody(r *pages.Record, response *http.Response, want htmlpage.Want) (err error) {
	r.ETag, r.LastModified = response.Header.Get("Etag"), response.Header.Get("Last-Modified")
	body := bodyReaders.Get().(*bufio.Reader)
	body.Reset(response.Body)
	defer bodyReaders.Put(body)
	head, err := body.Peek(smallPage)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	contentType := response.Header.Get("Content-Type")
	if contentType == "" {
		contentType = http.DetectContentType(head)
	}
	if contentType = discover.MediaType(contentType); contentType != "text/html" && contentType != "application/xhtml+xml" {
		r.Kind, r.ContentType, r.Facts = pages.Document, contentType, htmlpage.FromHeader(r.URL, response.Header)
		r.LooksHTML = discover.MediaType(http.DetectContentType(head)) == "text/html"
		return nil
	}
	if len(head) < smallPage {
		want |= htmlpage.Text
	}
	r.Kind = pages.Page
	r.Facts, err = htmlpage.Read(body, r.URL, response.Header, want)
	return err
}

// tidy takes tracking out of a page's links, and moves what names a stand-in server to the base.
func (a *asker) tidy(facts *htmlpage.Facts) {
	reported := a.web.Client.Reported
	for i, link := range facts.Links {
		facts.Links[i] = reported(pages.WithoutTracking(link))
	}
	facts.Canonical, facts.Refresh = reported(facts.Canonical), reported(facts.Refresh)
	for i := range facts.CanonicalTags {
		facts.CanonicalTags[i].URL = reported(facts.CanonicalTags[i].URL)
	}
	for i := range facts.Alternates {
		facts.Alternates[i].URL = reported(facts.Alternates[i].URL)
	}
	for i := range facts.Assets {
		facts.Assets[i].URL = reported(facts.Assets[i].URL)
	}
	for i := range facts.Images {
		facts.Images[i] = reported(facts.Images[i])
	}
	for i := range facts.Videos {
		video := &facts.Videos[i]
		video.ThumbnailURL, video.ContentURL, video.PlayerURL = reported(video.ThumbnailURL), reported(video.ContentURL), reported(video.PlayerURL)
	}
}
