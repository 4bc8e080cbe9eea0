package tasks

import (
	"context"
	"errors"
	"sync"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/enginenames"
	"github.com/signpost/signpost/internal/generate"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/sitemap"
)

// BuildOptions returns how a site's items are built, less the sink and the state. The guards on their number
// stand where they are stored, since a rule that an owner saves must take effect.
func BuildOptions(site store.Site, items pipeline.Items) generate.Options {
	return generate.Options{
		Settings: site.Model(), Robots: site.Robots(),
		Sources: []generate.Source{{Name: site.Domain, Chunks: pipeline.ChunksOf(items), MayBeEmpty: true}},
	}
}

// BuildIfSmall builds a site that has just changed, unless that would take long, and returns it as it is then.
// If the build fails, its job will try again.
func (r *Runner) BuildIfSmall(ctx context.Context, site store.Site) (_ store.Site, failure *store.Outcome) {
	if site.Built >= site.Revision || site.Entries > store.SmallList {
		return site, nil
	}
	built, err := r.build(ctx, site.ID, site.Revision)
	switch {
	case errors.Is(err, store.ErrNotFound) || ctx.Err() != nil:
		return site, nil
	case err != nil:
		return site, r.recordFault(ctx, site.ID, store.Build, err)
	}
	site.Built = built.Built
	site.Listed = built.Listed
	site.Sitemaps = built.Sitemaps
	return site, nil
}

// resumeBuilds does at once what the server's last run left undone, without waiting for River to rescue it.
// What fails is left to its job.
func (r *Runner) resumeBuilds(ctx context.Context) {
	ids, _ := r.store.Unbuilt(ctx)
	for _, id := range ids {
		if site, err := r.store.SiteByID(ctx, id); err == nil {
			_, _ = r.build(ctx, id, site.Revision)
		}
	}
}

// rebuild is the build task. A build records its own outcome, and when the next is due.
func (r *Runner) rebuild(ctx context.Context, site store.Site) error {
	revision := site.Revision
	if site.Built == revision { // it was asked for, or news has aged
		revision++
	}
	_, err := r.build(ctx, site.ID, revision)
	return err
}

// build builds a site's sitemaps, unless they show the given revision by the time its turn comes.
// If another server or a notification writes the state first, it starts over.
func (r *Runner) build(ctx context.Context, id, revision int64) (store.Site, error) {
	lock, _ := r.building.LoadOrStore(id, new(sync.Mutex))
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	for {
		site, err := r.store.SiteByID(ctx, id)
		if err != nil || site.Built >= revision {
			return site, err
		}
		output, err := r.generate(ctx, site)
		if err != nil {
			return site, err
		}
		published, err := r.store.Publish(ctx, site, output)
		if err == nil {
			r.report(ctx, store.Build, site, output.Outcome)
		}
		if !errors.Is(err, store.ErrOvertaken) {
			return published, err
		}
	}
}

func (r *Runner) generate(ctx context.Context, site store.Site) (store.Output, error) {
	remembered, err := r.loadState(ctx, site)
	if err != nil {
		return store.Output{}, err
	}
	output := store.Output{Sitemaps: store.Files{}}
	hasNews := false
	filter := pipeline.FilterFor(site.Model(), site.Robots())
	closedTo := site.Engines()
	options := BuildOptions(site, func(yield func(pipeline.Item, error) bool) {
		r.Chunks(ctx, site).Items()(func(item pipeline.Item, err error) bool {
			hasNews = hasNews || item.News != nil
			if closedTo != 0 {
				if decision := filter.Judge(item); decision.Reason == "" {
					closedTo &^= decision.Engines
				}
			}
			return yield(item, err)
		})
	})
	options.Sink = fileSink(output.Sitemaps)
	options.SiteMoved = true // only its scheme can change
	// An entry that a rule left out was taken unchecked, and must not stop every build once the rule goes.
	options.SkipInvalid = true
	// The state starts with the site's first real list, or else all of that would be dated as new.
	if site.Entries > 0 || !remembered.IsNew() {
		options.State = remembered.State
	}
	summary, err := generate.Run(ctx, options)
	if err != nil {
		return store.Output{}, err
	}
	output.State = remembered.storage.written
	output.Listed = int64(summary.URLs)
	output.Outcome = buildOutcome(summary.Result, closedTo)
	if hasNews {
		output.Next = store.Hourly.Next()
	}
	return output, nil
}

func buildOutcome(written pipeline.Result, closedTo engine.Set) store.Outcome {
	counts := map[string]int{"urls": written.URLs}
	for reason, count := range written.LeftOut {
		counts[string(reason)] = count
	}
	outcome := succeeded(message.New("tasks.built").Count("n", written.URLs), counts)
	if leftOut := generate.LeftOutCounts(written); len(leftOut) > 0 {
		outcome.Message = message.New("tasks.built-leaving-out").Count("n", written.URLs).Part("counts", leftOut...)
	}
	if written.URLs == 0 {
		outcome.Health = store.Failing
	} else if closedTo != 0 { // which may be on purpose
		outcome.Health = store.Warning
		outcome.Message = message.New("tasks.built-but-closed").Count("n", written.URLs).Part("engines", enginenames.Of(closedTo)...)
	}
	return *outcome
}

// fileSink is a [sitemap.Sink] that keeps files ready for the store.
type fileSink store.Files

func (s fileSink) Create() (sitemap.File, error) { return sinkFile{store.NewFile(), s}, nil }

type sinkFile struct {
	*store.File
	sink fileSink
}

func (f sinkFile) Commit(name string) error {
	f.sink[name] = f.File
	return nil
}
