package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/report"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/robots"
)

type testCommand struct {
	*app
	crawlerFlags   *crawlerFlags
	list           *urlList
	net            *network
	format, expect *string
}

func newTestCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test ROBOTS [URL...]",
		Short: "Say whether each crawler may fetch some URLs, and by which rule",
		Long: `Test says whether each crawler may fetch each URL, as its own search engine reads the file, and
gives the deciding rule with its line. It warns of any slip in the file that bears on an answer.

ROBOTS is a file, a site folder, - for standard input, or the URL of a robots.txt or of its site.
A URL to test may be whole or only a path. With none, the home page is tested.`,
		Example: `  signpost test robots.txt /admin/ /blog/first-post
  signpost test https://example.com /search?q=a --agent GPTBot --agent Googlebot-Image
  signpost urls sitemap.xml | signpost test robots.txt --urls - --expect allowed`,
		Args: takesArgs(1, -1, "a robots.txt, then the URLs to test"),
	}
	t := testCommand{
		app:          a,
		crawlerFlags: addCrawlerFlags(cmd, "Googlebot, bingbot, YandexBot, Baiduspider and any other"),
		list:         addURLListFlags(cmd, "a `file` of more URLs to test, one a line; - for standard input"),
		net:          addNetworkFlags(cmd),
		format:       addFormatFlag(cmd),
		expect:       addChoiceFlag(cmd, "expect", "", "exit with status 1 unless every verdict is this", "allowed", "blocked"),
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return t.run(cmd.Context(), args[0], args[1:]) }
	return cmd
}

func (t *testCommand) run(ctx context.Context, robotsArg string, typedURLs []string) error {
	if robotsArg == "-" && t.list.file == "-" {
		return errors.New("standard input can't be both the robots.txt and the list of URLs")
	}
	file, err := t.readRobots(ctx, robotsArg, t.net)
	if err != nil {
		return err
	}
	if file.failure != nil {
		t.warnf("%v", file.failure)
	}
	if len(typedURLs) == 0 && t.list.file == "" {
		typedURLs = []string{"/"}
	}

	if i := slices.IndexFunc(typedURLs, isWindowsPath); i >= 0 {
		return fmt.Errorf("%q is a path on a disk; Git Bash makes one of an argument that starts with /, so give the whole URL", typedURLs[i])
	}

	run := t.start(file)
	for _, typed := range typedURLs {
		target, _ := typedTarget(strings.TrimSpace(typed))
		err = errors.Join(err, run.test(typed, target))
	}
	if err == nil && t.list.file != "" {
		err = t.eachListedURL(ctx, t.list, run.test)
	}
	if run.tested > 0 {
		err = errors.Join(err, run.out.Close())
	}
	t.warnOfSlips(run.slipsFound)
	if err != nil || run.unexpected == 0 {
		return err
	}
	fmt.Fprintf(t.stderr, "expected every verdict to be %s, but %s of %s differ; the first is %s\n",
		*t.expect, english.Number(run.unexpected), english.Number(run.tested), run.firstUnexpected)
	return errFound
}

func (t *testCommand) warnOfSlips(slips []lint.Finding) {
	const most = 20
	for _, slip := range slips[:min(len(slips), most)] {
		t.warnf("%s", report.Brief(slip))
	}
	if len(slips) > most {
		t.warnf("and %s; 'signpost check' lists them", english.Count(len(slips)-most, "more slip"))
	}
}

// testRun is the state of one run over a list of URLs.
type testRun struct {
	policies []*robots.Policy
	verdicts []robots.Verdict
	out      report.Verdicts

	slips      *lint.Slips
	slipsFound []lint.Finding

	expect             string
	tested, unexpected int
	firstUnexpected    string
}

func (t *testCommand) start(file robotsFile) *testRun {
	agents := t.crawlerFlags.agents
	if len(agents) == 0 {
		for c := range engine.MainCrawlers() {
			agents = append(agents, c.Name)
		}
	}
	run, parsed := &testRun{expect: *t.expect}, file.parse()
	var columns []report.Column
	for _, agent := range agents {
		for _, crawler := range t.crawlerFlags.crawlers(agent) {
			columns = append(columns, report.Column{Agent: agent, Crawler: crawler})
			run.policies = append(run.policies, parsed.ForCrawler(crawler))
		}
	}
	run.verdicts = make([]robots.Verdict, len(columns))
	run.slips, run.slipsFound = lint.FindSlips(file.data, file.name)
	if *t.format == "jsonl" {
		run.out = report.VerdictLines(t.stdout, columns)
	} else {
		run.out = report.VerdictTable(t.stdout, columns, report.TextOptions{Color: colorful(t.stdout)})
	}
	return run
}

func (r *testRun) test(typed, target string) error {
	for i, policy := range r.policies {
		v := policy.Explain(target)
		r.verdicts[i] = v
		r.slipsFound = append(r.slipsFound, r.slips.Bearing(policy, target, v)...)
		r.tested++
		if r.expect != "" && v.Allowed != (r.expect == "allowed") {
			if r.unexpected++; r.unexpected == 1 {
				r.firstUnexpected = fmt.Sprintf("%q for %s", typed, report.CrawlerList([]engine.Crawler{policy.Crawler()}))
			}
		}
	}
	return r.out.Row(typed, r.verdicts)
}
