package audit

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/source"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/robots"
	"github.com/signpost/signpost/sitemap"
)

// server is the host of a live site.
type server struct {
	client *fetch.Client
	base   urls.Base
	policy *robots.Policy // that we obey; nil for none
}

func (s *server) mayOpen(url string) bool { return s.policy == nil || s.policy.Allowed(url) }

// get fetches a file, and returns the start of its body as well. Any status is an answer.
func (s *server) get(ctx context.Context, url string, redirects int, headSize int64) (*fetch.Response, []byte, error) {
	// Each reader has its own limit on size.
	response, err := s.client.Get(ctx, url, fetch.Limits{Redirects: redirects, Bytes: math.MaxInt32})
	var head []byte
	if err == nil {
		if head, err = io.ReadAll(io.LimitReader(response.Body, headSize)); err == nil || response.Err() != nil {
			return response, head, nil
		}
		response.Body.Close()
	}
	if ctx.Err() != nil {
		return nil, nil, context.Cause(ctx)
	}
	return nil, nil, explainError(url, err)
}

func (s *server) open(ctx context.Context, url string) (*sitemap.Document, []*unreadable, error) {
	const headSize = 32 << 10 // enough to tell what kind of page came in its place
	response, head, err := s.get(ctx, url, fetch.MaxRedirects, headSize)
	if err != nil {
		return nil, nil, err
	}
	if isRefusal(response) || isHTML(head) {
		response.Body.Close()
		return nil, nil, explainAnswer(url, response, head)
	}
	var risks []*unreadable
	if served := mediaType(response); !suitsSitemap(served) {
		risks = append(risks, wrongType(url, served, "application/xml"))
	}
	if response.Unpacked && http.DetectContentType(head) == "application/x-gzip" {
		const cause = "double gzip: the server packs this gzip file again, and a crawler that doesn't unpack it twice can't read it"
		risks = append(risks, &unreadable{url: url, cause: cause, help: gzipHelp})
	}
	body := struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(head), response.Body), response.Body}
	return &sitemap.Document{Name: response.URL, URL: response.URL, Body: body}, risks, nil
}

// baiduSitemaps can only try the names that a build gives, which follow the index's: the owner
// submits these files by hand.
func (s *server) baiduSitemaps(ctx context.Context, standard []lint.SitemapTarget) (found []string) {
	const mostStems, mostFiles = 5, 200 // 200 files of a format are ten million URLs
	stems := []string{s.base.String() + "sitemap"}
	for _, target := range standard {
		if stem, ok := strings.CutSuffix(target.Location, ".xml"); ok && len(stems) < mostStems && !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	for _, stem := range stems {
		for _, extension := range [...]string{"xml", "txt"} {
			for n := 1; n <= mostFiles; n++ {
				url := fmt.Sprintf("%s-baidu-%d.%s", stem, n, extension)
				if !s.has(ctx, url) {
					break
				}
				found = append(found, url)
			}
		}
	}
	return found
}

// has goes by the content, since some servers answer 200 for any path.
func (s *server) has(ctx context.Context, url string) bool {
	if !s.mayOpen(url) {
		return false
	}
	document, _, err := s.open(ctx, url)
	if err != nil {
		return false
	}
	defer document.Body.Close()
	return source.IsSitemap(document.Body)
}

// fetchRobots makes the file at url the site's robots.txt, and returns its findings. A file that
// can't be read is an [*unreadable] error.
func (a *auditor) fetchRobots(ctx context.Context, s *server, url string) ([]lint.Finding, error) {
	response, data, err := s.get(ctx, url, fetch.RobotsRedirects, lint.MaxRobots+1)
	if err != nil {
		return nil, err
	}
	response.Body.Close()
	if isRefusal(response) || isHTML(data) && !hasGroup(data) {
		return nil, explainAnswer(url, response, data)
	}
	findings := a.adoptRobots(response.URL, response.Status, data)
	if served := mediaType(response); served != "text/plain" && served != "" && len(data) > 0 {
		findings = append(findings, wrongType(url, served, "text/plain").finding(lint.Warning, a.Engines, ""))
	}
	if ignoring := a.readingAs(engine.AllowAll, response.Status); ignoring != 0 && len(data) > 0 {
		odd := unreadable{url: url, cause: "the server answered " + fetch.StatusText(response.Status), help: "answer 200 OK"}
		findings = append(findings, odd.finding(lint.Warning, ignoring, titles(ignoring)+" may ignore this robots.txt: "))
	}
	return findings, nil
}

func hasGroup(data []byte) bool {
	for line := range robots.Parse(data).Lines() {
		if line.Field == robots.UserAgent {
			return true
		}
	}
	return false
}

// robotsFailure words why robots.txt can't be read, and what each engine does about it.
func (a *auditor) robotsFailure(failure *unreadable) lint.Finding {
	severity := lint.Error
	stopped := a.readingAs(engine.BlockAll, failure.status)
	if failure.status/100 == 4 && failure.status != http.StatusTooManyRequests {
		severity = lint.Warning // some hosts answer 403 for any file that isn't there
	}
	f := failure.finding(severity, a.Engines, "robots.txt can't be read: ")
	if stopped != 0 {
		f.Message += "; " + titles(stopped) + " will stop crawling the whole site until it can"
	}
	if unruled := a.Engines &^ stopped; unruled != 0 {
		f.Message += "; " + titles(unruled) + " will crawl as if there were no rules"
	}
	return f
}

// readingAs returns the target engines that read a status of robots.txt in one way.
func (a *auditor) readingAs(access engine.Access, status int) (engines engine.Set) {
	for e := range a.Engines.Each() {
		if e.Access(status) == access {
			engines |= engine.SetOf(e)
		}
	}
	return engines
}

// checkRobots reads the site's robots.txt, and reports what is wrong with it. A site needs none.
func (a *auditor) checkRobots(ctx context.Context, s *server) error {
	findings, err := a.fetchRobots(ctx, s, a.Base.Origin()+"/robots.txt")
	a.add(findings...)
	failure, ok := errors.AsType[*unreadable](err)
	if !ok {
		return err
	}
	if !failure.isMissing() {
		a.add(a.robotsFailure(failure))
	}
	return nil
}

func mediaType(response *fetch.Response) string {
	served, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // a bad parameter still leaves the type
	return served
}

func suitsSitemap(served string) bool {
	return served == "" || served == "text/plain" ||
		containsAny(served, "xml", "zip", "octet-stream", "compress") && !strings.Contains(served, "html")
}

func wrongType(url, served, wanted string) *unreadable {
	cause := "it is served with the wrong content type, " + served + ", for which an engine may refuse it"
	return &unreadable{url: url, cause: cause, help: "serve it as " + wanted}
}
