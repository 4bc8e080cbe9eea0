package server

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/store"
)

// problem is an error that the client is told of.
type problem struct {
	status  int
	Code    string `json:"code"`
	Message string `json:"error"`
}

func (p *problem) Error() string { return p.Message }

func problemf(status int, code, format string, args ...any) *problem {
	return &problem{status, code, fmt.Sprintf(format, args...)}
}

func invalidf(format string, args ...any) *problem {
	return problemf(http.StatusBadRequest, "invalid", format, args...)
}

func forbiddenf(format string, args ...any) *problem {
	return problemf(http.StatusForbidden, "forbidden", format, args...)
}

func tooLargef(format string, args ...any) *problem {
	return problemf(http.StatusRequestEntityTooLarge, "too-large", format, args...)
}

func notFoundf(format string, args ...any) *problem {
	return problemf(http.StatusNotFound, "not-found", format, args...)
}

var errListTooLarge = tooLargef("a site can have at most %s, of %s in all", english.Count(store.MaxEntries, "entry"), english.Size(store.MaxListBytes))

// orMissing says what was not found, if that is the error.
func orMissing(err error, format string, args ...any) error {
	if errors.Is(err, store.ErrNotFound) {
		return notFoundf(format, args...)
	}
	return err
}

// explain returns what to tell the client. The server's own faults go to the log alone, since they
// can name its files and its database.
func (s *Server) explain(r *http.Request, err error) *problem {
	if known, ok := errors.AsType[*problem](err); ok {
		return known
	}
	if taken, ok := errors.AsType[store.DomainTakenError](err); ok {
		return problemf(http.StatusConflict, "domain-taken", "%v", taken)
	}
	if errors.Is(err, store.ErrListTooLarge) {
		return errListTooLarge
	}
	if errors.Is(err, store.ErrNotFound) {
		return notFoundf("the site has been deleted")
	}
	if r.Context().Err() == nil {
		s.Log.Error("a request failed", "method", r.Method, "path", r.URL.Path, "error", err)
	}
	return problemf(http.StatusServiceUnavailable, "unavailable", "the server's database is down or its disk is full: try again later")
}

// bodyProblem explains why a request's body could not be read.
func bodyProblem(err error) *problem {
	if capped, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return tooLargef("the request's body is over the limit of %s", english.Size(capped.Limit))
	}
	return invalidf("the request's body was cut short: %v", err)
}
