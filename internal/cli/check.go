package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/signpost/signpost/internal/atomicfile"
	"github.com/signpost/signpost/internal/audit"
	"github.com/signpost/signpost/internal/discover"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/render"
	"github.com/signpost/signpost/internal/report"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/lint"
)

type checkCommand struct {
	*reportFlags
	cmd                          *cobra.Command
	as                           *string
	scripts                      *scriptFlags
	web                          discover.Options
	encoding, snapshot, baseline string
	skipTemplates                bool

	render *render.Options // nil to run no scripts

	isOnlyTarget bool

	outcome report.Run
	found   []report.Findings // of each target that was checked
	unseen  []error           // of the sites of which too little was seen to pass
}

func newCheckCommand(a *app) *cobra.Command {
	c := new(checkCommand)
	cmd := &cobra.Command{
		Use:   "check TARGET...",
		Short: say(message.New("cli-check.short")),
		Long:  say(message.New("cli-check.long")),
		Example: `  signpost check robots.txt sitemap.xml
  signpost check public --base-url https://example.com
  signpost check https://example.com --format html > report.html
  signpost check https://example.com --snapshot site.snap --baseline site.snap
  signpost check http://localhost:1313 --base-url https://example.com --rate 0`,
		Args: takesArgs(1, -1, say(message.New("cli-check.arguments"))),
		RunE: func(cmd *cobra.Command, targets []string) error {
			c.cmd = cmd
			return c.run(cmd.Context(), targets)
		},
	}
	c.reportFlags = addReportFlags(a, cmd)
	c.as = addChoiceFlag(cmd, "as", "", say(message.New("cli-check.as-flag")), string(discover.Robots), string(discover.Sitemap), string(discover.Site))
	c.engines = addEnginesFlag(cmd, say(message.New("cli-check.engine-flag")))
	flags := cmd.Flags()
	flags.StringSliceVar(&c.ignore, "ignore", nil, say(message.New("cli-check.ignore-flag")))
	flags.StringVar(&c.baseURL, "base-url", "", say(message.New("cli-check.base-url-flag")))
	flags.StringVar(&c.web.Agent, "agent", "", say(message.New("cli-check.agent-flag")))
	flags.BoolVar(&c.web.IgnoreRobots, "ignore-robots", false, say(message.New("cli-check.ignore-robots-flag")))
	flags.StringVar(&c.encoding, "encoding", "", say(message.New("cli-check.encoding-flag")))
	flags.StringVar(&c.snapshot, "snapshot", "", say(message.New("cli-check.snapshot-flag")))
	flags.StringVar(&c.baseline, "baseline", "", say(message.New("cli-check.baseline-flag")))
	flags.StringVar(&c.pages, "pages", "", say(message.New("cli-check.pages-flag")))
	flags.BoolVar(&c.all, "all", false, say(message.New("cli-check.all-flag")))
	flags.BoolVar(&c.skipTemplates, "skip-templates", false, say(message.New("cli-check.skip-templates-flag")))
	c.scripts = addScriptFlags(cmd)
	c.network.addCrawlFlags(cmd)
	_ = cmd.RegisterFlagCompletionFunc("ignore", cobra.FixedCompletions(report.Codes(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// run writes what it has found even when a target fails, or a crawl is interrupted.
func (c *checkCommand) run(ctx context.Context, targets []string) error {
	if err := c.prepare(targets); err != nil {
		return err
	}
	if err := c.refuseIgnored(targets); err != nil {
		return err
	}
	failures := c.checkTargets(ctx, targets)
	if len(c.found) == 0 {
		return cmp.Or(errors.Join(failures...), ctx.Err())
	}
	for _, failure := range failures {
		c.outcome.Unchecked = append(c.outcome.Unchecked, message.Of(failure))
	}
	worst, err := c.write()
	if err = errors.Join(err, c.writePages(), errors.Join(failures...), ctx.Err()); err != nil {
		return err
	}
	if err := c.verdict(worst); err != nil { // such as the robots.txt that kept us out
		return err
	}
	return errors.Join(c.unseen...)
}

// prepare refuses bad flags and settings before any work is done.
func (c *checkCommand) prepare(targets []string) (err error) {
	if c.snapshot+c.baseline != "" && len(targets) > 1 {
		return message.New("cli-check.one-site").Err()
	}
	if _, err := textfile.ParseEncoding(c.encoding); err != nil {
		return err
	}
	if err := c.load(); err != nil {
		return err
	}
	if c.render, err = c.scripts.apply(c.app, &c.settings, c.network); err != nil {
		return err
	}
	return c.settings.Validate()
}

// write returns the highest severity of the findings that can fail the check: with a baseline, the new ones.
func (c *checkCommand) write() (worst lint.Severity, err error) {
	run := c.outcome
	run.Date, run.Version = time.Now(), version()
	if len(run.Sites) == 0 { // a site's summary says it
		run.Ignored = audit.Ignored(c.settings)
	}
	run.Findings = func(yield func(lint.Finding) bool) {
		for _, ofTarget := range c.found {
			for f := range ofTarget {
				if f.Since == "" || f.Since == lint.New {
					worst = max(worst, f.Severity)
				}
				if !yield(f) {
					return
				}
			}
		}
	}
	err = report.Write(c.stdout, *c.format, run, c.options())
	return worst, err
}

func (c *checkCommand) writePages() error {
	switch {
	case c.pages == "":
		return nil
	case len(c.outcome.Sites) == 0:
		return message.New("cli-check.pages-need-site").Err()
	}
	return atomicfile.Write(c.pages, func(w io.Writer) error { return report.WritePages(w, c.pagesFormat(), c.outcome.Sites) })
}
