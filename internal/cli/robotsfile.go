package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/robots"
)

// robotsFile is a robots.txt named on the command line.
type robotsFile struct {
	name    string // a path, or a URL with no password
	data    []byte
	status  int
	failure error // why a fetch brought no file
}

func (f robotsFile) parse() *robots.File { return robots.ParseResponse(f.status, f.data) }

// readRobots reads a file, a site folder's robots.txt, standard input or a URL. A fetch that fails is
// no error: each engine has its reading of that.
func (a *app) readRobots(ctx context.Context, arg string, net *network) (robotsFile, error) {
	if fetch.IsURL(arg) {
		return fetchRobots(ctx, arg, net)
	}
	if info, err := os.Stat(arg); err == nil && info.IsDir() {
		arg = filepath.Join(arg, "robots.txt")
	}
	in, name, err := a.openInput(arg)
	if errors.Is(err, fs.ErrNotExist) {
		return robotsFile{}, noSuchTarget(arg)
	} else if err != nil {
		return robotsFile{}, err
	}
	defer in.Close()
	data, err := lint.ReadRobots(in)
	return robotsFile{name: name, data: data, status: http.StatusOK}, err
}

// openInput opens a file, or standard input for "-", and returns what to call it.
func (a *app) openInput(arg string) (in io.ReadCloser, name string, err error) {
	if arg == "-" {
		return io.NopCloser(a.stdin), "stdin", nil
	}
	in, err = os.Open(arg)
	return in, arg, err
}

func fetchRobots(ctx context.Context, typed string, net *network) (robotsFile, error) {
	url, err := fetch.Clean(typed)
	if err != nil {
		return robotsFile{}, fmt.Errorf("%s is not a valid URL: %w", urls.Redact(typed), err)
	}
	if origin, target := urls.Split(url); target == "/" {
		url = origin + "/robots.txt"
	}
	client, err := net.client(typed)
	if err != nil {
		return robotsFile{}, err
	}
	defer client.Close()

	file := robotsFile{name: url}
	response, err := client.Get(ctx, url, fetch.Limits{Redirects: fetch.RobotsRedirects, Bytes: lint.MaxRobots + 1})
	if err == nil {
		defer response.Body.Close()
		if file.status, file.failure = response.Status, response.Err(); file.failure == nil {
			file.data, err = lint.ReadRobots(response.Body)
		}
	}
	if err == nil {
		return file, nil
	}
	failed, ok := errors.AsType[*fetch.Error](err)
	if !ok || failed.Cause == fetch.Refused {
		return robotsFile{}, err
	}
	file = robotsFile{name: url, status: engine.NoAnswer, failure: err}
	if failed.Cause == fetch.BadRedirect {
		file.status = failed.Status
	}
	return file, nil
}
