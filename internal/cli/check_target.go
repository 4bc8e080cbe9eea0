package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/signpost/signpost/internal/audit"
	"github.com/signpost/signpost/internal/discover"
	"github.com/signpost/signpost/internal/enginenames"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
)

// checkTargets goes on past a target that can't be checked, and returns all such failures.
func (c *checkCommand) checkTargets(ctx context.Context, targets []string) (failures []error) {
	var sitemaps []string // checked together, since one may be another's child or hold its return links
	for _, target := range targets {
		if fetch.IsURL(target) {
			failures = append(failures, c.checkURL(ctx, target))
			continue
		}
		switch kind, err := c.kindOfPath(target); {
		case err != nil:
			failures = append(failures, err)
		case kind == discover.Site:
			failures = append(failures, c.checkFolder(ctx, target))
		case c.snapshot+c.baseline != "":
			failures = append(failures, message.New("cli-check.one-site").Err())
		case c.skipTemplates && hasFrontMatter(target):
			c.skipTemplate(target)
		case kind == discover.Robots:
			failures = append(failures, c.checkRobotsFile(ctx, target))
		default:
			sitemaps = append(sitemaps, target)
		}
	}
	failures = append(failures, c.checkSitemapFiles(ctx, sitemaps))
	return slices.DeleteFunc(failures, func(err error) bool { return err == nil })
}

// refuseIgnored refuses a flag that no target can use. A URL may be of any kind until it has been looked at.
func (c *checkCommand) refuseIgnored(targets []string) error {
	var local, remote []discover.Kind
	for _, target := range targets {
		if fetch.IsURL(target) {
			remote = append(remote, cmp.Or(discover.Kind(*c.as), discover.Site))
		} else if kind, err := c.kindOfPath(target); err == nil {
			local = append(local, kind)
		} else {
			return nil // that is the fault to tell of, when its turn comes
		}
	}
	if err := refuseIgnored(c.cmd, onlyIf(slices.ContainsFunc(targets, isRegularFile), message.New("cli.for-local-file"), "skip-templates")); err != nil {
		return err
	}
	c.isOnlyTarget = len(targets) == 1
	return c.refuseIgnoredBy(local, remote)
}

func (c *checkCommand) refuseIgnoredBy(local, remote []discover.Kind) error {
	hasSite := slices.Contains(local, discover.Site) || slices.Contains(remote, discover.Site)
	fetches := remote != nil || c.render != nil
	return refuseIgnored(c.cmd,
		onlyIf(hasSite, message.New("cli.for-site"), "platform", "fallback", "render"),
		onlyIf(fetches, message.New("cli.for-requests"), "agent", "ignore-robots"),
		crawlOnlyIf(slices.Contains(remote, discover.Site) || c.render != nil),
		onlyIf(slices.Contains(local, discover.Sitemap) || c.baseline != "", message.New("cli.for-local-list"), "encoding"),
	)
}

func (c *checkCommand) kindOfPath(target string) (discover.Kind, error) {
	as := discover.Kind(*c.as)
	if target == "-" && as == "" {
		return c.kindOfInput(), nil
	} else if target == "-" && as != discover.Site {
		return as, nil
	}
	info, err := os.Stat(target)
	switch name := strings.ToLower(filepath.Base(target)); {
	case errors.Is(err, fs.ErrNotExist):
		return "", noSuchTarget(target)
	case err != nil:
		return "", err
	case info.IsDir():
		return cmp.Or(as, discover.Site), nil
	case as == discover.Site:
		return "", message.New("cli-check.file-as-site").Text("path", target).Err()
	case strings.Contains(name, "robots") || name == "robot.txt":
		return cmp.Or(as, discover.Robots), nil
	}
	return cmp.Or(as, discover.Sitemap), nil
}

func noSuchTarget(target string) error {
	return message.New("cli.no-robots-file").Text("name", urls.Redact(target)).Err()
}

// kindOfInput goes by the content of standard input, which has no name.
func (c *checkCommand) kindOfInput() discover.Kind {
	in := bufio.NewReaderSize(c.stdin, 16<<10)
	c.stdin = in
	head, _ := in.Peek(in.Size()) // a failure comes again when it is read
	if text := strings.ToLower(string(head)); strings.Contains(text, "user-agent:") && !strings.Contains(text, "<url") {
		return discover.Robots
	}
	return discover.Sitemap
}

func (c *checkCommand) checkRobotsFile(ctx context.Context, target string) error {
	file, err := c.readRobots(ctx, target, c.network)
	if err != nil {
		return err
	}
	findings := audit.RobotsFile(file.data, file.name, c.base, c.settings.Targets())
	c.keepFiles(audit.Sift(findings, c.settings), file.name)
	return nil
}

func (c *checkCommand) checkSitemapFiles(ctx context.Context, files []string) error {
	if len(files) == 0 {
		return nil
	}
	targets := make([]lint.SitemapTarget, len(files))
	for i, file := range files {
		targets[i].Location = sitemapIn(file)
	}
	options := lint.SitemapOptions{Open: discover.Opener(nil, c.stdin), BaseURL: c.base.String(), Engines: c.settings.Targets(), Encoding: c.encoding}
	findings, err := lint.Sitemaps(ctx, options, targets...)
	if err == nil {
		c.keepFiles(audit.Sift(findings, c.settings), files...)
	}
	return err
}

// sitemapIn returns a folder's sitemap.xml, and any other path as it is.
func sitemapIn(target string) string {
	if info, err := os.Stat(target); err == nil && info.IsDir() {
		return filepath.Join(target, "sitemap.xml")
	}
	return target
}

func (c *checkCommand) checkURL(ctx context.Context, typed string) error {
	url, err := fetch.Clean(typed)
	if err != nil {
		return message.New("cli.invalid-url").Text("url", urls.Redact(typed)).Cause("cause", err).Err()
	}
	client, err := c.network.client(typed)
	if err != nil {
		return err
	}
	defer client.Close()
	web, kind := discover.New(client, c.web), discover.Kind(*c.as)
	if kind == "" {
		if kind, err = web.Classify(ctx, url); err != nil {
			return err
		}
	}
	if err := c.refuseIgnoredBy(nil, []discover.Kind{kind}); err != nil && c.isOnlyTarget {
		return err
	}
	switch {
	case kind == discover.Site:
		return c.checkLiveSite(ctx, web, url)
	case c.snapshot+c.baseline != "":
		return message.New("cli-check.one-site").Err()
	}
	fetched, err := web.Snapshot(ctx, url, kind, c.base, c.settings.Targets())
	if err != nil {
		return err
	}
	findings, err := audit.Files(ctx, fetched, c.settings)
	if err == nil {
		c.keepFiles(findings, url)
	}
	return err
}

func (c *checkCommand) keepFiles(findings []lint.Finding, names ...string) {
	checked := message.New("cli-check.checked-files").List("names", names).Part("engines", enginenames.Of(c.settings.Targets())...)
	c.outcome.Checked = append(c.outcome.Checked, checked)
	c.outcome.Targets = append(c.outcome.Targets, names...)
	c.found = append(c.found, slices.Values(findings))
}
