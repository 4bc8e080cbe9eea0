package server

import (
	"bytes"
	"strings"

	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/robots"
)

// servedRobots returns the robots.txt of all a site's domains. The owner's rules keep their bytes and
// their line numbers, and what the settings add follows them.
func servedRobots(site store.Site) []byte {
	blocked := func(on bool) robots.Stance {
		if on {
			return robots.Blocked
		}
		return ""
	}
	text := robots.Parse([]byte(site.RobotsText)).WithAI(robots.AI{
		Training: blocked(site.BlockAI.Training), Search: blocked(site.BlockAI.Search), User: blocked(site.BlockAI.User),
	})
	lineEnd := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	var footer []byte
	if site.HostLine && len(site.Mirrors) > 0 {
		// Yandex's syntax has a scheme for https alone.
		line := "Host: " + strings.TrimPrefix(baseOf(site).Origin(), "http://") + lineEnd
		var replaced bool
		if text, replaced = replaceHostLines(text, line, lineEnd); !replaced {
			footer = []byte(line)
		}
	}
	// WithSitemap adds nothing to a text that names the sitemap already.
	if address := baseOf(site).File(sitemapName); site.LinkSitemap && len(pipeline.WithSitemap(text, address)) > len(text) {
		footer = append(footer, "Sitemap: "+address+lineEnd...)
	}
	if len(footer) == 0 {
		return text
	}
	for len(text) > 0 && !bytes.HasSuffix(text, []byte(lineEnd+lineEnd)) {
		text = append(text, lineEnd...)
	}
	return append(text, footer...)
}

// replaceHostLines puts ours in place of the first Host line, and blanks the others.
func replaceHostLines(text []byte, ours, blank string) (edited []byte, replaced bool) {
	for line := range robots.Parse(text).Lines() {
		switch {
		case line.Field != robots.Host:
			edited = append(edited, line.Raw...)
		case replaced:
			edited = append(edited, blank...)
		default:
			edited, replaced = append(edited, ours...), true
		}
	}
	return edited, replaced
}
