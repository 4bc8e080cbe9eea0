package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/signpost/signpost/internal/english"
)

// Cause sorts failures by what the user must look at.
type Cause uint8

// The causes of an [Error].
const (
	Network     Cause = iota // no connection, or one that broke
	DNS                      // the host's name doesn't resolve
	TLS                      // a bad certificate or handshake
	Timeout                  // the server is too slow
	Refused                  // a private address that the user didn't name
	BadURL                   // not an http(s) URL
	BadRedirect              // a loop, too many, or to no http(s) URL
	BadStatus                // from [Response.Err]
	BadEncoding              // broken gzip, or a packing that we didn't offer
	TooLarge                 // the body is past its limit
)

// Error says in plain words why a URL could not be read.
type Error struct {
	URL       string
	Cause     Cause
	Problem   string // the message without the URL
	Status    int    // the last one, for BadStatus and BadRedirect
	Redirects []Hop  // those that were followed
	err       error
}

func (e *Error) Error() string {
	if len(e.Redirects) > 0 && e.Redirects[0].URL != e.URL {
		return Chain(e.Redirects, e.URL) + ": " + e.Problem
	}
	return e.URL + ": " + e.Problem
}

func (e *Error) Unwrap() error { return e.err }

// Is reports whether err is an [*Error] with the given cause.
func Is(err error, cause Cause) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Cause == cause
}

// Explain turns a failure to read url into an [*Error]. If ctx is done, the server isn't to blame,
// and the context's error is returned.
func Explain(ctx context.Context, url string, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if _, explained := err.(*Error); explained { //nolint:errorlint // a wrapper has more to say
		return err
	}
	cause, problem := diagnose(err)
	return &Error{URL: url, Cause: cause, Problem: problem, err: err}
}

func afterRedirects(err error, hops []Hop) error {
	if failure, ok := errors.AsType[*Error](err); ok && len(hops) > 0 {
		chained := *failure
		chained.Redirects = hops
		return &chained
	}
	return err
}

func diagnose(err error) (Cause, string) {
	if e, ok := errors.AsType[refusedError](err); ok {
		return Refused, "refused: " + e.Error()
	}
	if e, ok := errors.AsType[timeoutError](err); ok {
		return Timeout, e.Error()
	}
	if e, ok := errors.AsType[encodingError](err); ok {
		return BadEncoding, e.Error()
	}
	if e, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return TooLarge, "the answer is larger than the limit of " + english.Size(e.Limit)
	}
	if e, ok := errors.AsType[*net.DNSError](err); ok {
		if e.IsNotFound {
			return DNS, fmt.Sprintf("DNS knows no host named %s", e.Name)
		}
		return DNS, fmt.Sprintf("the DNS look-up of %s failed: %s", e.Name, e.Err)
	}
	if problem := tlsProblem(err); problem != "" {
		return TLS, problem
	}
	if e, ok := errors.AsType[net.Error](err); ok && e.Timeout() {
		return Timeout, "timed out while connecting"
	}
	return Network, networkProblem(err)
}

func tlsProblem(err error) string {
	if _, ok := errors.AsType[x509.UnknownAuthorityError](err); ok {
		return "the TLS certificate is self-signed, or its issuer is unknown or missing from the chain"
	}
	if e, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "the TLS certificate is not valid: " + strings.TrimPrefix(e.Err.Error(), "x509: ")
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "the server doesn't speak TLS on this port; try http://"
	}
	// crypto/tls has no exported type for the rest.
	if _, detail, found := strings.Cut(err.Error(), "tls: "); found {
		return "the TLS handshake failed: " + detail
	}
	return ""
}

func networkProblem(err error) string {
	operation, isOperation := errors.AsType[*net.OpError](err)
	switch {
	case isOperation && operation.Op == "proxyconnect":
		return "can't connect to the proxy: " + innermost(err).Error()
	case isOperation && operation.Op == "dial":
		return "can't connect: " + innermost(err).Error()
	case isOperation:
		return "the connection broke: " + innermost(err).Error()
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the server closed the connection before its answer was complete"
	}
	return err.Error()
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// transient reports whether a failure to get an answer is of a kind that passes.
// A time-out is not: the user said how long to wait.
func transient(err error) bool {
	if e, ok := errors.AsType[*net.DNSError](err); ok {
		return e.IsTemporary && !e.IsTimeout
	}
	cause, _ := diagnose(err)
	return cause == Network
}
