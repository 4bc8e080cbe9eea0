package notify

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/internal/urls"
)

const (
	indexNowEndpoint = "https://api.indexnow.org/indexnow"
	indexNowBatch    = 10_000
	maxKeyFile       = 1 << 20 // room for a page that is served in its place, which is then named as the cause
)

// IndexNow reaches Bing, Yandex and others at once.
type IndexNow struct {
	Key      string
	Endpoint string // empty for the shared one
	// KeyLocation is the key file's URL, where that may not be /KEY.txt. It serves for the URLs in its
	// folder; others need the file at their host's root.
	KeyLocation string
}

type indexNowRequest struct {
	Host        string   `json:"host"`
	Key         string   `json:"key"`
	KeyLocation string   `json:"keyLocation,omitzero"`
	URLs        []string `json:"urlList"`
}

func (n IndexNow) send(ctx context.Context, d *delivery, host string, pending []string) error {
	origin, _ := urls.Split(pending[0])
	atRoot := origin + "/" + n.Key + ".txt"
	if n.KeyLocation == atRoot || hostOf(n.KeyLocation) != host {
		return n.sendWithKey(ctx, d, atRoot, indexNowRequest{Host: host, URLs: pending})
	}
	var inside, outside []string
	folder := n.KeyLocation[:strings.LastIndexByte(n.KeyLocation, '/')+1]
	for _, url := range pending {
		if strings.HasPrefix(url, folder) {
			inside = append(inside, url)
		} else {
			outside = append(outside, url)
		}
	}
	if err := n.sendWithKey(ctx, d, n.KeyLocation, indexNowRequest{Host: host, KeyLocation: n.KeyLocation, URLs: inside}); err != nil {
		return err
	}
	return n.sendWithKey(ctx, d, atRoot, indexNowRequest{Host: host, URLs: outside})
}

func (n IndexNow) sendWithKey(ctx context.Context, d *delivery, keyFile string, request indexNowRequest) error {
	if len(request.URLs) == 0 {
		return nil
	}
	// The service answers 202 before it looks for the key, and would then drop the URLs without a word.
	if err := n.findKey(ctx, d.Site, keyFile); err != nil {
		return hostError{fmt.Errorf("nothing is sent until the live site serves the key file, so deploy it first: %s", hide(err.Error(), n.Key, "KEY"))}
	}
	request.Key = n.Key
	for batch := range slices.Chunk(request.URLs, indexNowBatch) {
		request.URLs = batch
		if err := n.submit(ctx, d.Services, request); err != nil || !d.done(ctx, batch, len(batch)) {
			return err
		}
	}
	return nil
}

func (n IndexNow) findKey(ctx context.Context, site http.RoundTripper, keyFile string) error {
	response, err := fetch.Get(ctx, site, keyFile, nil, fetch.Limits{Redirects: fetch.RobotsRedirects, Bytes: maxKeyFile})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if err := response.Err(); err != nil {
		return err
	}
	content, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case textfile.Trim(string(content)) != n.Key:
		return fmt.Errorf("%s holds something other than the key", fetch.Chain(response.Redirects, response.URL))
	case urls.Hostname(response.URL) != urls.Hostname(keyFile):
		return fmt.Errorf("%s leads to another host, which proves nothing about this one", fetch.Chain(response.Redirects, response.URL))
	}
	return nil
}

func (n IndexNow) submit(ctx context.Context, services http.RoundTripper, request indexNowRequest) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	reply, err := post(ctx, services, cmp.Or(n.Endpoint, indexNowEndpoint), nil, "application/json; charset=utf-8", body)
	if err != nil {
		return err
	}
	words := hide(reply.body, n.Key, "KEY")
	switch reply.status {
	case http.StatusOK, http.StatusAccepted:
		return nil
	case http.StatusBadRequest:
		return hostError{failure("the service found the request malformed", reply.status, words)}
	case http.StatusForbidden:
		return hostError{failure("the service doesn't accept the key: see that no firewall keeps it from the key file", reply.status, words)}
	case http.StatusUnprocessableEntity:
		return hostError{failure("the service says that the URLs don't belong to the host, or that the key has the wrong form", reply.status, words)}
	}
	return failure(causeOf(reply.status), reply.status, words)
}
