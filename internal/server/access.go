package server

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"

	"github.com/signpost/signpost/internal/store"
)

// caller is the operator, or the owner of one site.
type caller struct {
	operator bool
	domain   string // of the owner's site
}

func (c caller) String() string {
	if c.operator {
		return "operator"
	}
	return "owner"
}

var errNoToken = problemf(http.StatusUnauthorized, "unauthorized", "send a valid token, as Authorization: Bearer TOKEN")

// newToken returns a token of 130 random bits, which is why a plain hash is enough to store it.
func newToken() string { return "sp_" + strings.ToLower(rand.Text()) }

func hashToken(token string) string {
	sum := sha256.Sum256([]byte(strings.TrimSpace(token)))
	return hex.EncodeToString(sum[:])
}

func (s *Server) settleOperatorToken(ctx context.Context) (err error) {
	if token := strings.TrimSpace(s.OperatorToken); token != "" {
		if len(token) < 16 {
			s.Log.Warn("the operator's token is short enough to guess: use 16 characters or more")
		}
		s.operatorHash = hashToken(token)
		return nil
	}
	token := newToken()
	if s.operatorHash, err = s.store.OperatorTokenHash(ctx, hashToken(token)); s.operatorHash == hashToken(token) {
		s.ShowNewToken(token)
	}
	return err
}

// identify finds who sent a request. A session holds the hash of the token that started it, so it
// ends when that token is replaced.
func (s *Server) identify(r *http.Request) (caller, error) {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return s.holderOf(r.Context(), hashToken(token))
	}
	session, err := s.session(r)
	if err != nil {
		return caller{}, err
	}
	if hash := s.sessions.GetString(session, sessionKey); hash != "" {
		return s.holderOf(r.Context(), hash)
	}
	return caller{}, errNoToken
}

func (s *Server) holderOf(ctx context.Context, tokenHash string) (caller, error) {
	if subtle.ConstantTimeCompare([]byte(tokenHash), []byte(s.operatorHash)) == 1 {
		return caller{operator: true}, nil
	}
	site, err := s.store.SiteByTokenHash(ctx, tokenHash)
	if errors.Is(err, store.ErrNotFound) {
		return caller{}, errNoToken
	}
	return caller{domain: site.Domain}, err
}

// request is a request from someone known.
type request struct {
	*http.Request
	caller
}

// allowedDomain returns the domain in the path, if the caller may open it. An owner gets the same
// answer for another's site as for none.
func (r request) allowedDomain() (string, error) {
	domain, err := parseDomain(r.PathValue("domain"))
	if err == nil && !r.operator && domain != r.domain {
		return "", forbiddenf("this token opens only %s", store.UnicodeName(r.domain))
	}
	return domain, err
}

// endpoint answers a request, or returns why it can't.
type endpoint func(http.ResponseWriter, request) error

// onSite gives an endpoint the site that the path names.
func (s *Server) onSite(next func(http.ResponseWriter, request, store.Site) error) endpoint {
	return func(w http.ResponseWriter, r request) error {
		domain, err := r.allowedDomain()
		if err != nil {
			return err
		}
		site, err := s.store.Site(r.Context(), domain)
		if err != nil {
			return orMissing(err, "no site has %s as its main domain", store.UnicodeName(domain))
		}
		return next(w, r, site)
	}
}

func operatorOnly(next endpoint) endpoint {
	return func(w http.ResponseWriter, r request) error {
		if !r.operator {
			return forbiddenf("only the operator can do this")
		}
		return next(w, r)
	}
}

func (s *Server) makeSiteToken(w http.ResponseWriter, r request, site store.Site) error {
	token := newToken()
	if err := s.store.SetTokenHash(r.Context(), site.ID, hashToken(token)); err != nil {
		return err
	}
	return writeJSON(w, http.StatusCreated, map[string]string{"token": token})
}

func (s *Server) revokeSiteToken(w http.ResponseWriter, r request, site store.Site) error {
	return noContent(w, s.store.SetTokenHash(r.Context(), site.ID, ""))
}
