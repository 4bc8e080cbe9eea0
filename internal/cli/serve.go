package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/signpost/signpost/internal/server"
	"github.com/signpost/signpost/internal/store"
)

// hostedMaxPages bounds the memory that one owner's crawl can take from the others.
const hostedMaxPages = 100_000

type serveCommand struct {
	*app
	options             server.Options
	listen, adminListen string
	database            string
	cacheMiB            uint
	logFormat, logLevel *string
	network             *network
}

func newServeCommand(a *app) *cobra.Command {
	c := &serveCommand{app: a}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Host the robots.txt and sitemaps of many sites, with a settings page and an API",
		Long: `Serve hosts the robots.txt and sitemaps of many sites. Have your proxy send each domain's
/robots.txt and /sitemap* to --listen, with its Host header. The settings pages, the API, the
probes and the metrics are on --admin-listen alone.

SIGNPOST_ADMIN_TOKEN is the operator's token, for signing in and for the API. With none set, the
first start makes one and prints it, once.

The server contacts nobody until a site turns on crawling, audits or notifying.`,
		Example: `  signpost serve
  curl -X PUT -H "Authorization: Bearer $TOKEN" http://127.0.0.1:8081/api/sites/example.com
  curl -H 'Host: example.com' http://127.0.0.1:8080/robots.txt`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&c.listen, "listen", ":8080", "the `address` for the sites' files")
	flags.StringVar(&c.adminListen, "admin-listen", "127.0.0.1:8081", "the `address` for the pages and the API")
	flags.StringVar(&c.database, "database", "", "sqlite:PATH or a postgres:// `URL` (default $SIGNPOST_DATABASE, or else sqlite:signpost.db)")
	flags.UintVar(&c.cacheMiB, "cache", 96, "`MiB` of sitemaps to keep in memory")
	flags.StringVar(&c.options.IndexNowEndpoint, "indexnow-endpoint", "", "a `URL` to use in place of IndexNow's shared one")
	flags.StringVar(&c.options.BaiduEndpoint, "baidu-endpoint", "", "a `URL` to use in place of Baidu's")
	c.logFormat = addChoiceFlag(cmd, "log-format", "text", "the log's form", "text", "json")
	c.logLevel = addChoiceFlag(cmd, "log-level", "info", "the least to log", "debug", "info", "warn", "error")

	c.network = addNetworkFlags(cmd)
	c.network.maxPages = hostedMaxPages
	maxPages := flags.Lookup("max-pages")
	maxPages.Usage, maxPages.DefValue = "stop a crawl or an audit after this many URLs; 0 for no limit", strconv.Itoa(hostedMaxPages)
	flags.Lookup("allow-address").Usage = "a private `host`, address or range that crawls and audits may reach (repeatable)"
	flags.Lookup("header").Hidden = true
	return cmd
}

func (c *serveCommand) run(ctx context.Context) error {
	if err := c.configure(); err != nil {
		return err
	}
	public, err := net.Listen("tcp", c.listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer public.Close()
	admin, err := net.Listen("tcp", c.adminListen)
	if err != nil {
		return fmt.Errorf("--admin-listen: %w", err)
	}
	defer admin.Close()
	db, err := store.Open(ctx, cmp.Or(c.database, os.Getenv("SIGNPOST_DATABASE"), "sqlite:signpost.db"))
	if err != nil {
		return fmt.Errorf("--database: %w", err)
	}
	defer db.Close()

	s, err := server.New(ctx, db, c.options)
	if err != nil {
		return err
	}
	c.options.Log.Info("serving", "files", "http://"+public.Addr().String(), "admin", "http://"+admin.Addr().String())
	defer c.options.Log.Info("stopped")
	return s.Run(ctx, public, admin)
}

func (c *serveCommand) configure() error {
	if len(c.network.options.Header) > 0 {
		return errors.New("--header: serve sends none, since any site's owner could then read it")
	}
	if _, err := c.network.client(); err != nil {
		return err
	}
	o := &c.options
	o.Network, o.Concurrency, o.MaxPages = c.network.options, c.network.concurrency, c.network.maxPages
	o.CacheBytes = int(c.cacheMiB) << 20
	o.OperatorToken = os.Getenv("SIGNPOST_ADMIN_TOKEN")
	o.ShowNewToken = func(token string) {
		fmt.Fprintf(c.stdout, "Admin token: %s\nKeep it: it is not shown again. Set SIGNPOST_ADMIN_TOKEN to use another.\n", token)
	}

	var level slog.Level
	err := level.UnmarshalText([]byte(*c.logLevel))
	o.Log = slog.New(slog.NewTextHandler(c.stderr, &slog.HandlerOptions{Level: level}))
	if *c.logFormat == "json" {
		o.Log = slog.New(slog.NewJSONHandler(c.stderr, &slog.HandlerOptions{Level: level}))
	}
	return err
}
