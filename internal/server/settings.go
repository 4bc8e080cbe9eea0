package server

import (
	"net/http"
	"slices"
	"strings"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/internal/urls"
)

const (
	maxListLength  = 1000 // of mirrors, and of patterns
	maxSecretBytes = 200

	// hiddenSecret stands for a secret in what the API shows. Sent back, it keeps that secret.
	hiddenSecret = "********"
)

// parseDomain returns the one spelling of a domain that is stored.
func parseDomain(name string) (string, error) {
	domain, err := urls.Host(strings.TrimSpace(name))
	domain = strings.TrimSuffix(domain, ".")
	if err != nil || slices.ContainsFunc(strings.Split(domain, "."), func(label string) bool { return len(label) > 63 }) {
		return "", invalidf("%.300q is not a domain: write it like example.com, with no port or path", urls.Redact(name))
	}
	return domain, nil
}

func baseOf(site store.Site) urls.Base {
	base, _ := urls.ParseBase(site.Scheme + "://" + site.Domain) // both were checked when they were saved
	return base
}

// edit changes a site as a request's body says. The body may be all that the API showed of the site:
// what can't be set is passed over.
func (r request) edit(site *store.Site, changes patch) error {
	shown := viewOf(*site)
	shown.Mirrors, shown.Exclude = slices.Clone(site.Mirrors), slices.Clone(site.Exclude) // decoding reuses them
	if err := applyPatch(changes, &shown); err != nil {
		return err
	}
	if domain, _ := parseDomain(shown.Domain); domain != site.Domain {
		return invalidf("a site's main domain can't be changed: add a site for the new one")
	}
	if shown.Version != site.Version {
		return editConflict(http.StatusConflict, *site, shown.Version)
	}
	if token := strings.TrimSpace(shown.BaiduToken); token != hiddenSecret {
		if len(token) > maxSecretBytes || strings.ContainsFunc(token, func(c rune) bool { return c <= ' ' || c > '~' || c == '*' }) {
			return invalidf("baiduToken is not a token: copy only what follows token= in Baidu's push address")
		}
		site.BaiduToken = token
	}
	return r.adopt(site, shown.Settings)
}

// adopt gives a site new settings, if they are sound and the caller may set them.
func (r request) adopt(site *store.Site, settings store.Settings) (err error) {
	if tag := r.Header.Get("If-Match"); tag != "" && !versionMatches(tag, site.Version) {
		return editConflict(http.StatusPreconditionFailed, *site, -1)
	}
	old := site.Settings
	site.Settings = settings
	if err := tidySettings(site); err != nil {
		return err
	}
	if !r.operator && (!slices.Equal(site.Mirrors, old.Mirrors) || site.Origin != old.Origin || site.Version == 0) {
		return forbiddenf("only the operator can change a site's domains or its origin")
	}
	return nil
}

func editConflict(status int, site store.Site, edited int64) *problem {
	if edited == 0 {
		return problemf(status, "edit-conflict", "%s is a site already", store.UnicodeName(site.Domain))
	}
	return problemf(status, "edit-conflict", "someone else has saved since: the site is at version %d; read it again, and repeat your change", site.Version)
}

// tidySettings checks a site's settings, and gives each its one spelling.
func tidySettings(site *store.Site) (err error) {
	if site.Scheme = strings.ToLower(site.Scheme); site.Scheme != "https" && site.Scheme != "http" {
		return invalidf("scheme must be https or http")
	}
	if max(len(site.Mirrors), len(site.Exclude)) > maxListLength {
		return invalidf("a site can have at most %s mirrors, and as many patterns to exclude", english.Number(maxListLength))
	}
	if site.Mirrors, err = tidyMirrors(site.Mirrors, site.Domain); err != nil {
		return err
	}
	if site.Origin, err = tidyOrigin(site.Origin); err != nil {
		return err
	}
	if size := max(len(site.RobotsText), len(servedRobots(*site))); size > engine.MaxRobotsSize {
		return tooLargef("robots.txt would be %s, and Google reads only the first %s", english.Size(size), english.Size(engine.MaxRobotsSize))
	}
	if _, err := pipeline.NewFilter(pipeline.Options{Exclude: site.Exclude}); err != nil {
		return invalidf("%v", err)
	}
	return nil
}

func tidyMirrors(names []string, main string) (mirrors []string, err error) {
	for _, name := range names {
		// People paste the address from their browser.
		if origin, target := urls.Split(strings.TrimSpace(name)); origin != "" && target == "/" {
			_, name, _ = strings.Cut(origin, "://")
		}
		mirror, err := parseDomain(name)
		if err != nil {
			return nil, invalidf("mirrors: %v", err)
		}
		if mirror != main && !slices.Contains(mirrors, mirror) {
			mirrors = append(mirrors, mirror)
		}
	}
	return mirrors, nil
}

func tidyOrigin(origin string) (string, error) {
	if strings.TrimSpace(origin) == "" {
		return "", nil
	}
	base, err := urls.ParseBase(strings.TrimSpace(origin))
	if err != nil || !base.IsRoot() {
		return "", invalidf("origin must be a scheme and a host, with no path or password, such as http://backend:3000")
	}
	return base.Origin(), nil
}
