package notify

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/signpost/signpost/internal/fetch"
)

// maxReply has room for a reply that lists a whole batch as rejected.
const maxReply = 8 << 20

// A reply is a service's answer.
type reply struct {
	status int
	body   string
}

// post sends one request, and follows no redirect: it would carry the secret elsewhere.
func post(ctx context.Context, transport http.RoundTripper, endpoint string, query url.Values, contentType string, body []byte) (reply, error) {
	endpoint, _ = fetch.Clean(endpoint)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, bytes.NewReader(body))
	if err != nil || endpoint == "" {
		return reply{}, errors.New("the endpoint is not a valid URL")
	}
	whole := request.URL.Query()
	maps.Copy(whole, query)
	request.URL.RawQuery = whole.Encode()
	request.Header.Set("Content-Type", contentType)
	request.Header.Set("Accept", "application/json, */*")
	shown, _, _ := strings.Cut(endpoint, "?")
	response, err := transport.RoundTrip(request)
	if err != nil {
		return reply{}, withURL(fetch.Explain(ctx, shown, err), shown)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(fetch.Limit(ctx, shown, response.Body, maxReply))
	return reply{response.StatusCode, string(text)}, withURL(err, shown)
}

// withURL names another URL in a failure to fetch.
func withURL(err error, shown string) error {
	if failure, ok := errors.AsType[*fetch.Error](err); ok {
		return fmt.Errorf("%s: %s", shown, failure.Problem)
	}
	return err
}

// hide puts a placeholder wherever text holds the secret, as it is or as a URL's query spells it.
func hide(text, secret, placeholder string) string {
	return strings.NewReplacer(secret, placeholder, url.QueryEscape(secret), placeholder).Replace(text)
}

// failure words a reply that took nothing. The service's own words come quoted, so that they can't
// act on a terminal.
func failure(cause string, status int, words string) error {
	if words = strings.TrimSpace(words); words == "" || strings.HasPrefix(words, "<") {
		return fmt.Errorf("%s (%s)", cause, fetch.StatusText(status))
	}
	return fmt.Errorf("%s (%s: %.200q)", cause, fetch.StatusText(status), words)
}

// causeOf words a status that means the same from every service.
func causeOf(status int) string {
	switch {
	case status == http.StatusTooManyRequests:
		return "too many requests: try again later"
	case status >= http.StatusInternalServerError:
		return "the service has a fault of its own: try again later"
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return "there is no such service at the endpoint: check its address"
	case status/100 == 3:
		return "the endpoint redirects: set it to the service's own address"
	}
	return "the service refused the request"
}
