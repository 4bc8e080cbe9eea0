package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/audit"
	"github.com/signpost/signpost/internal/config"
	"github.com/signpost/signpost/internal/report"
	"github.com/signpost/signpost/internal/spell"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/lint"
)

// shownPerCode is how many of a site's findings with one code the text format lists without --all.
const shownPerCode = 20

type checkCommand struct {
	*app
	format, failOn, as *string
	engines            *engine.Set
	network            *network
	ignore             []string
	baseURL, config    string
	agent, encoding    string
	ignoreRobots, all  bool

	base     urls.Base // from --base-url alone
	settings *config.Config
	ignored  map[lint.Code]bool

	found   []iter.Seq[lint.Finding]
	sites   []audit.Summary
	checked []string
}

func newCheckCommand(a *app) *cobra.Command {
	c := &checkCommand{app: a}
	cmd := &cobra.Command{
		Use:   "check TARGET...",
		Short: "Find the faults in a robots.txt, a sitemap, a site folder or a live site",
		Long: `Find the faults in a robots.txt, a sitemap, a site folder or a live site.

A TARGET is a file, a folder, a URL, or - for standard input. A file is a robots.txt when its name
contains "robots", and a sitemap otherwise. A folder or a site gets both checks, and its pages are
held against them: a sitemap that lists blocked or dead pages, a noindex that no crawler may see,
pages that nothing lists or links to. A folder is checked offline.

Exit status: 1 if there is a finding as grave as --fail-on; 2 if a target could not be checked.`,
		Example: `  signpost check robots.txt sitemap.xml
  signpost check public --base-url https://example.com
  signpost check https://example.com --format html > report.html
  signpost check http://localhost:1313 --base-url https://example.com --rate 0`,
		Args: takesArgs(1, -1, "a robots.txt, a sitemap, a site's folder or a URL"),
		RunE: func(cmd *cobra.Command, targets []string) error { return c.run(cmd.Context(), targets) },
	}
	c.format = addFormatFlag(cmd, "sarif", "github", "html")
	c.failOn = addChoiceFlag(cmd, "fail-on", "error", "the least finding that makes the exit status 1", "error", "warning", "note", "never")
	c.as = addChoiceFlag(cmd, "as", "", "what the targets are, whatever their names", string(robotsTarget), string(sitemapTarget), string(siteTarget))
	c.engines = addEnginesFlag(cmd, "the engines to check for (default google,bing,yandex; baidu alone adds to them)")
	flags := cmd.Flags()
	flags.StringSliceVar(&c.ignore, "ignore", nil, "a finding `code` to leave out, such as site/orphan (repeatable)")
	flags.StringVar(&c.baseURL, "base-url", "", "the `URL` that a folder is served at, or that a preview stands in for")
	flags.StringVar(&c.config, "config", "", "the settings `file` (default signpost.yaml, if there is one)")
	flags.StringVar(&c.agent, "agent", "", "crawl by the robots.txt group of the crawler with this `name` (default Signpost's own)")
	flags.BoolVar(&c.ignoreRobots, "ignore-robots", false, "fetch blocked URLs too; only for a site of your own")
	flags.StringVar(&c.encoding, "encoding", "", "the encoding of a local sitemap that is not UTF-8 and does not say so, such as gbk")
	flags.BoolVar(&c.all, "all", false, fmt.Sprintf("in text, list every URL with a fault, not the first %d for each code", shownPerCode))
	c.network = addNetworkFlags(cmd)
	_ = cmd.RegisterFlagCompletionFunc("ignore", cobra.FixedCompletions(report.Codes(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (c *checkCommand) run(ctx context.Context, targets []string) error {
	if err := c.prepare(); err != nil {
		return err
	}
	failure := c.checkTargets(ctx, targets)
	if len(c.checked) == 0 || ctx.Err() != nil {
		return cmp.Or(failure, ctx.Err())
	}
	var worst, least lint.Severity
	if err := c.write(c.findings(ctx, &worst)); err != nil || failure != nil || ctx.Err() != nil {
		return errors.Join(err, failure, ctx.Err())
	}
	if least.UnmarshalText([]byte(*c.failOn)) == nil && worst >= least { // "never" is no severity
		return errFound
	}
	return nil
}

// prepare refuses bad flags and settings before any work is done.
func (c *checkCommand) prepare() (err error) {
	if *c.format == "html" && isTerminal(c.stdout) {
		return errors.New("--format html writes a web page: send it to a file, with > report.html")
	}
	if c.baseURL != "" {
		if c.base, err = urls.ParseBase(c.baseURL); err != nil {
			return fmt.Errorf("--base-url: %w", err)
		}
	}
	if _, err := textfile.ParseEncoding(c.encoding); err != nil {
		return err
	}
	if c.ignored, err = parseCodes(c.ignore); err != nil {
		return fmt.Errorf("--ignore: %w", err)
	}
	if c.settings, err = config.Load(c.config, "sources", "notify"); err != nil {
		return err
	}
	*c.engines = targetEngines(c.settings.Targets(), *c.engines)
	return nil
}

// parseCodes reads finding codes. One without its prefix stands for each code that ends so.
func parseCodes(names []string) (map[lint.Code]bool, error) {
	codes, known := map[lint.Code]bool{}, report.Codes()
	for _, name := range names {
		name = strings.ToLower(strings.TrimSpace(name))
		isNamed := func(code string) bool { return strings.HasSuffix("/"+code, "/"+name) }
		if !slices.ContainsFunc(known, isNamed) {
			nearest, _ := spell.Nearest(name, known)
			return nil, fmt.Errorf("no finding has the code %q; the nearest is %s", name, nearest)
		}
		for _, code := range known {
			codes[lint.Code(code)] = codes[lint.Code(code)] || isNamed(code)
		}
	}
	return codes, nil
}

// findings yields those that are not ignored, and keeps their highest severity in worst.
func (c *checkCommand) findings(ctx context.Context, worst *lint.Severity) report.Findings {
	return func(yield func(lint.Finding) bool) {
		for _, ofTarget := range c.found {
			for f := range ofTarget {
				if c.ignored[f.Code] {
					continue
				}
				if *worst = max(*worst, f.Severity); ctx.Err() != nil || !yield(f) {
					return
				}
			}
		}
	}
}

func (c *checkCommand) write(findings report.Findings) error {
	switch *c.format {
	case "jsonl":
		return report.JSONLines(c.stdout, findings)
	case "sarif":
		return report.SARIF(c.stdout, findings, version())
	case "github":
		return report.GitHub(c.stdout, findings)
	case "html":
		return report.HTML(c.stdout, report.Page{Title: strings.Join(c.checked, ", "), Date: time.Now(), Findings: findings, Sites: c.sites})
	}
	options := report.TextOptions{Color: colorful(c.stdout), Sites: c.sites}
	if !c.all {
		options.PerCode = shownPerCode
	}
	return report.Text(c.stdout, findings, options)
}
