package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/signpost/signpost/internal/config"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/notify"
	"github.com/signpost/signpost/internal/state"
)

type notifyCommand struct {
	*app
	config, state string
	all, dryRun   bool
	format        *string
	network       *network
}

func newNotifyCommand(a *app) *cobra.Command {
	n := &notifyCommand{app: a}
	cmd := &cobra.Command{
		Use:   "notify",
		Short: "Tell IndexNow and Baidu which URLs have changed",
		Long: `Notify sends the URLs that builds have added, changed or removed to the services under "notify" in
signpost.yaml: IndexNow (Bing, Yandex and others) and Baidu. Run it after the deploy.

A URL stays pending until its service accepts it, so the next run sends what a failure or Baidu's
quota has left. The first build queues nothing: --all queues every current URL.`,
		Example: `  signpost build public --state .signpost/state
  signpost notify --state .signpost/state --dry-run
  signpost notify --state .signpost/state`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return n.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&n.state, "state", "", "the `file` that build wrote with --state")
	flags.StringVar(&n.config, "config", "", "the settings `file` (default signpost.yaml)")
	flags.BoolVar(&n.all, "all", false, "first queue every current URL")
	flags.BoolVar(&n.dryRun, "dry-run", false, "list what would go, and send nothing")
	n.format = addFormatFlag(cmd)
	n.network = addNetworkFlags(cmd)
	return cmd
}

func (n *notifyCommand) run(ctx context.Context) error {
	settings, err := config.Load(n.config, "sources")
	if err != nil {
		return err
	}
	file := state.File(cmp.Or(n.state, settings.State))
	if err := checkNotifySettings(file, settings.Notify); err != nil {
		return err
	}
	if !n.dryRun {
		unlock, err := file.Lock()
		if err != nil {
			return err
		}
		defer unlock()
	}
	queue, err := state.Load(ctx, file)
	if err != nil {
		return err
	}
	options := notifyOptions(settings.Notify, queue)
	if n.all {
		for _, service := range options.Named() {
			queue.QueueAll(service)
		}
	}
	if n.dryRun {
		return n.preview(queue, options)
	}
	return n.send(ctx, queue, options)
}

func checkNotifySettings(file state.File, services config.Notify) error {
	if file == "" {
		return errors.New("name the state that build wrote, with --state FILE or state: in signpost.yaml")
	}
	if _, err := os.Stat(string(file)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no state at %s: run 'signpost build --state %[1]s' first, or restore the file from your CI cache", file)
	}
	if services == (config.Notify{}) {
		return errors.New(`there is no service to tell: in signpost.yaml, set notify: {indexNow: {key: "${INDEXNOW_KEY}"}} or notify: {baidu: {token: "${BAIDU_TOKEN}"}}`)
	}
	return nil
}

func notifyOptions(services config.Notify, built *state.State) (options notify.Options) {
	if s := services.IndexNow; s != nil {
		options.IndexNow = notify.IndexNow{Key: s.Key, Endpoint: s.Endpoint, KeyLocation: built.Base().File(s.Key + ".txt")}
	}
	if s := services.Baidu; s != nil {
		options.Baidu = notify.Baidu{Token: s.Token, Endpoint: s.Endpoint}
	}
	return options
}

// notifyLine is what came of one service, as --format jsonl prints it.
type notifyLine struct {
	notify.Result
	URLs []string `json:"urls,omitempty"` // in a dry run
}

func (n *notifyCommand) preview(queue *state.State, options notify.Options) error {
	var lines []notifyLine
	for _, service := range options.Named() {
		urls := notify.Pending(queue, service)
		lines = append(lines, notifyLine{notify.Result{Service: service, Pending: len(urls)}, urls})
	}
	return n.print(lines)
}

func (n *notifyCommand) send(ctx context.Context, queue *state.State, options notify.Options) error {
	site, err := n.network.client(queue.Base().String())
	if err != nil {
		return err
	}
	defer site.Close()
	anonymous := *n.network
	anonymous.options.Header = nil // --header is for the site
	services, err := anonymous.client(options.IndexNow.Endpoint, options.Baidu.Endpoint)
	if err != nil {
		return err
	}
	defer services.Close()
	if err := queue.Save(ctx); err != nil { // what --all has queued must outlast a failure
		return err
	}

	options.Site, options.Services = site, services
	results, failure := notify.Run(ctx, queue, options)
	var lines []notifyLine
	for _, result := range results {
		for _, rejection := range result.Rejected {
			n.warnf("%s rejected %q: %s", notify.Title(result.Service), rejection.URL, rejection.Reason)
		}
		lines = append(lines, notifyLine{Result: result})
	}
	return errors.Join(failure, n.print(lines))
}

func (n *notifyCommand) print(lines []notifyLine) error {
	out := bufio.NewWriter(n.stdout)
	for _, line := range lines {
		if *n.format == "jsonl" {
			if err := json.MarshalWrite(out, line); err != nil {
				return err
			}
			fmt.Fprintln(out)
			continue
		}
		fmt.Fprintf(out, "%s: %s\n", notify.Title(line.Service), line.summary())
		for _, url := range line.URLs {
			fmt.Fprintln(out, " ", url)
		}
	}
	return out.Flush()
}

func (l notifyLine) summary() string {
	switch {
	case l.Sent+l.Pending+len(l.Rejected) == 0:
		return "nothing to send (--all sends every current URL)"
	case l.URLs != nil:
		return "would send " + english.Count(l.Pending, "URL")
	}
	parts := []string{"sent " + english.Count(l.Sent, "URL")}
	if len(l.Rejected) > 0 {
		parts = append(parts, english.Number(len(l.Rejected))+" rejected")
	}
	if l.Pending > 0 {
		parts = append(parts, english.Number(l.Pending)+" pending for the next run")
	}
	if len(l.OverQuota) > 0 {
		parts = append(parts, "as today's quota is used up for "+english.List(l.OverQuota, "and"))
	}
	return strings.Join(parts, ", ")
}
