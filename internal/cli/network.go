package cli

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/net/http/httpguts"

	"github.com/signpost/signpost/internal/fetch"
)

// The defaults are gentle enough for a small site on shared hosting.
const (
	defaultRate        = 5
	defaultConcurrency = 4
	maxConcurrency     = 256
)

// network holds the flags that all commands that use the network share.
type network struct {
	options     fetch.Options
	concurrency int
	maxPages    int
}

// addNetworkFlags adds the shared flags, and returns where their values will be.
func addNetworkFlags(cmd *cobra.Command) *network {
	n := &network{options: fetch.Options{Header: http.Header{}, Timeout: fetch.DefaultTimeout}}
	flags := cmd.Flags()
	flags.Float64Var(&n.options.Rate, "rate", defaultRate, "requests a second to each host; 0 for no limit")
	flags.IntVar(&n.concurrency, "concurrency", defaultConcurrency, "requests under way at once")
	flags.IntVar(&n.maxPages, "max-pages", 0, "stop a crawl after this many URLs (default no limit)")
	flags.Var((*timeout)(&n.options.Timeout), "timeout", "the longest wait for a server, such as 10s or 2m")
	flags.StringVar(&n.options.UserAgent, "user-agent", "", "the User-Agent header (default Signpost's own)")
	flags.Var(headers(n.options.Header), "header", "a header for the hosts that you name, as 'Name: value' (repeatable)")
	flags.StringSliceVar(&n.options.Allow, "allow-address", nil, "a private `host`, address or range that links and redirects may lead to (repeatable)")
	return n
}

// client returns the client that the flags describe. named holds the user's arguments and settings:
// the hosts of the URLs among them may be private, and get --header.
func (n *network) client(named ...string) (*fetch.Client, error) {
	switch {
	case !(n.options.Rate >= 0):
		return nil, errors.New("--rate: give a number of requests a second, or 0 for no limit")
	case n.concurrency < 1 || n.concurrency > maxConcurrency:
		return nil, fmt.Errorf("--concurrency: give a number from 1 to %d", maxConcurrency)
	case n.maxPages < 0:
		return nil, errors.New("--max-pages: give a number of pages, or 0 for no limit")
	case !httpguts.ValidHeaderFieldValue(n.options.UserAgent):
		return nil, errors.New("--user-agent: a header can't hold a line break or a control character")
	}
	options := n.options
	options.Named = named
	return fetch.New(options)
}

// headers is a flag whose values are secrets: it never shows them.
type headers http.Header

func (headers) String() string { return "" }
func (headers) Type() string   { return "header" }

func (h headers) Set(line string) error {
	name, value, found := strings.Cut(line, ":")
	name, value = strings.TrimSpace(name), strings.TrimSpace(value)
	if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
		return errors.New("write it on one line, as 'Name: value'")
	}
	http.Header(h).Add(name, value)
	return nil
}

// timeout is a flag that takes a duration, or a bare number of seconds as curl and wget do.
type timeout time.Duration

func (t *timeout) String() string { return time.Duration(*t).String() }
func (t *timeout) Type() string   { return "duration" }

func (t *timeout) Set(text string) error {
	duration, err := time.ParseDuration(text)
	if err != nil {
		duration, err = time.ParseDuration(text + "s")
	}
	if err != nil || duration <= 0 {
		return errors.New("give a time above zero, such as 10s or 2m")
	}
	*t = timeout(duration)
	return nil
}
