package notify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	baiduEndpoint = "http://data.zz.baidu.com/urls"
	baiduBatch    = 2000
)

// Baidu is the push API of Baidu's webmaster tools.
type Baidu struct {
	Token    string
	Endpoint string // empty for Baidu's own, which is plain HTTP
}

type baiduReply struct {
	Success     *int     `json:"success"`
	Remain      int      `json:"remain"` // of the day's quota
	NotSameSite []string `json:"not_same_site"`
	NotValid    []string `json:"not_valid"`
	Error       int      `json:"error"`
	Message     string   `json:"message"`
}

var errOverQuota = errors.New("over quota")

// send starts with one URL, since only a reply tells how much of the quota is left, and a batch that
// is larger than that is refused whole.
func (b Baidu) send(ctx context.Context, d *delivery, host string, pending []string) error {
	for room := 1; len(pending) > 0; {
		if room <= 0 {
			d.OverQuota = append(d.OverQuota, host)
			return nil
		}
		batch := pending[:min(room, baiduBatch, len(pending))]
		reply, err := b.push(ctx, d.Services, host, batch)
		if errors.Is(err, errOverQuota) {
			room = 0
			continue
		} else if err != nil {
			return err
		}
		settled, rejected := reply.settled(batch), b.rejections(reply)
		d.Rejected = append(d.Rejected, rejected...)
		if !d.done(ctx, settled, max(len(settled)-len(rejected), 0)) {
			return nil
		}
		if room = reply.Remain; len(settled) == len(batch) {
			pending = pending[len(batch):]
		} else if room > 0 {
			return hostError{fmt.Errorf("the service took %d of %d URLs and didn't say which, so they all stay pending", *reply.Success, len(batch))}
		}
	}
	return nil
}

// settled returns the URLs of a batch that need not be sent again: all, unless the reply's counts
// leave some unaccounted for.
func (r baiduReply) settled(batch []string) []string {
	if *r.Success+len(r.NotSameSite)+len(r.NotValid) >= len(batch) {
		return batch
	}
	return slices.DeleteFunc(slices.Clone(batch), func(url string) bool {
		return !slices.Contains(r.NotSameSite, url) && !slices.Contains(r.NotValid, url)
	})
}

func (b Baidu) rejections(r baiduReply) (rejections []Rejection) {
	for _, url := range r.NotSameSite {
		rejections = append(rejections, Rejection{b.hide(url), "not of the site that is verified with Baidu"})
	}
	for _, url := range r.NotValid {
		rejections = append(rejections, Rejection{b.hide(url), "not a valid URL"})
	}
	return rejections
}

func (b Baidu) push(ctx context.Context, services http.RoundTripper, host string, batch []string) (baiduReply, error) {
	query := url.Values{"site": {host}, "token": {b.Token}}
	answer, err := post(ctx, services, cmp.Or(b.Endpoint, baiduEndpoint), query, "text/plain", []byte(strings.Join(batch, "\n")))
	if err != nil {
		return baiduReply{}, errors.New(b.hide(err.Error())) // a broken answer is quoted, and may echo the request
	}
	var reply baiduReply
	if err := json.Unmarshal([]byte(answer.body), &reply, jsontext.AllowInvalidUTF8(true)); err != nil {
		reply = baiduReply{Message: answer.body}
	}
	if answer.status == http.StatusOK && reply.Error == 0 && reply.Success != nil {
		return reply, nil
	}
	return reply, b.explain(cmp.Or(reply.Error, answer.status), reply.Message)
}

func (b Baidu) hide(text string) string { return hide(text, b.Token, "TOKEN") }

func (b Baidu) explain(status int, message string) error {
	shown := b.hide(message)
	switch message = strings.ToLower(message); {
	case strings.Contains(message, "over quota"):
		return errOverQuota
	case status == http.StatusUnauthorized, message == "token invalid", message == "token is not valid":
		return hostError{failure("the token is wrong: copy it again from Baidu's webmaster tools", status, shown)}
	case message == "site error", message == "site init fail":
		return hostError{failure("Baidu doesn't know this site: add and verify it, under exactly this name, in Baidu's webmaster tools", status, shown)}
	case message == "empty content":
		return failure("the request reached Baidu with no URLs in it: a proxy may have dropped them", status, shown)
	case strings.HasPrefix(message, "only 2000 urls"):
		return failure("Baidu says that the batch is too large", status, shown)
	case status == http.StatusOK:
		return failure("the reply is not Baidu's: check the endpoint", status, shown)
	}
	return failure(causeOf(status), status, shown)
}
