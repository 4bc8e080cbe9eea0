package server

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/signpost/signpost/internal/store"
)

const (
	// leaseTime is how long a task that was running at a crash waits for another run.
	leaseTime = 30 * time.Second
	// retryDelay is how long a task that failed waits, unless its schedule brings it sooner.
	retryDelay = 5 * time.Minute
	// jobsPerSweep is how many due tasks of one kind are handed to River at a time.
	jobsPerSweep = 100
)

// result is how a run ended.
type result struct {
	outcome *store.Outcome // nil keeps the last one
	next    time.Time      // zero for never
}

func succeeded(counts map[string]int, format string, args ...any) *store.Outcome {
	return &store.Outcome{At: time.Now().UTC().Truncate(time.Second), Summary: fmt.Sprintf(format, args...), Counts: counts}
}

func failed(format string, args ...any) *store.Outcome {
	outcome := succeeded(nil, format, args...)
	outcome.Failed = true
	return outcome
}

func nextOn(schedule store.Schedule) time.Time {
	if schedule == store.Off {
		return time.Time{}
	}
	return time.Now().Add(schedule.Interval())
}

// task does one kind of work. Its error is the server's own fault: a site's belongs in the outcome.
type task struct {
	run     func(context.Context, store.Site) (result, error)
	workers int // on each server
}

func (s *Server) tasks() map[store.Kind]task {
	return map[store.Kind]task{
		store.Build:  {s.rebuild, 2},
		store.Crawl:  {s.crawl, 4},
		store.Audit:  {s.audit, 2},
		store.Notify: {s.notify, 4},
	}
}

// job asks River to have one server take a turn. The tasks table is the record of what is due, so a
// job that is lost, or that comes twice, does no harm.
type job struct{ store.Turn }

func (job) Kind() string { return "task" }

func (j job) InsertOpts() river.InsertOpts {
	waiting := []rivertype.JobState{rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled}
	// The period lets a new job past one that a crash left marked as running.
	return river.InsertOpts{Queue: string(j.Task), MaxAttempts: 1, UniqueOpts: river.UniqueOpts{ByArgs: true, ByPeriod: leaseTime, ByState: waiting}}
}

// work runs tasks until ctx ends.
func (s *Server) work(ctx context.Context) error {
	config := &river.Config{
		Queues:                      map[string]river.QueueConfig{},
		Workers:                     river.NewWorkers(),
		JobTimeout:                  -1,
		RescueStuckJobsAfter:        24 * time.Hour,
		CompletedJobRetentionPeriod: time.Minute,
		Logger:                      slog.New(debugOnly{s.Log.Handler()}),
	}
	for kind, task := range s.tasks() {
		config.Queues[string(kind)] = river.QueueConfig{MaxWorkers: task.workers}
	}
	river.AddWorker(config.Workers, river.WorkFunc(func(ctx context.Context, j *river.Job[job]) error { return s.takeTurn(ctx, j.Args.Turn) }))
	client, err := river.NewClient(s.store.JobDriver(), config)
	if err != nil {
		return err
	}
	var resuming sync.WaitGroup
	defer resuming.Wait()
	resuming.Go(func() { s.resumeBuilds(ctx) })

	// River must write in order to start. With a full disk it can't, and the files are served all the same.
	started, healthy := false, true
	every(ctx, 2*pollInterval, func() {
		if !started {
			err = client.Start(ctx)
			started = err == nil
		}
		if started {
			err = s.sweep(ctx, client)
		}
		if err != nil && healthy && ctx.Err() == nil {
			s.Log.Error("tasks must wait for the database", "error", err)
		}
		healthy = err == nil
	})
	if started {
		select {
		case <-client.Stopped():
		case <-time.After(shutdownGrace):
		}
	}
	return nil
}

func (s *Server) sweep(ctx context.Context, client *river.Client[*sql.Tx]) error {
	var jobs []river.InsertManyParams
	for kind := range s.tasks() {
		turns, err := s.store.DueTurns(ctx, kind, jobsPerSweep)
		if err != nil {
			return err
		}
		for _, turn := range turns {
			jobs = append(jobs, river.InsertManyParams{Args: job{turn}})
		}
	}
	if len(jobs) == 0 {
		return nil
	}
	_, err := client.InsertMany(ctx, jobs)
	return err
}

func (s *Server) takeTurn(ctx context.Context, turn store.Turn) error {
	lease, err := s.store.Take(ctx, turn, time.Now().Add(leaseTime))
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	ended, err := s.runHolding(ctx, lease)

	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
	defer cancel()
	switch {
	case ctx.Err() != nil: // the server is stopping, so another run starts afresh
		return s.store.Renew(closing, lease, time.Now())
	case errors.Is(err, store.ErrNotFound):
		return nil
	case err != nil:
		s.Log.Error("a task failed", "task", turn.Task, "siteID", turn.SiteID, "error", err)
		ended = result{failed("The server had a fault, and will try again"), time.Now().Add(leaseTime)}
	}
	return s.store.Finish(closing, lease, ended.outcome, ended.next)
}

// runHolding runs a task while it renews its lease, and stops it if the lease is lost.
func (s *Server) runHolding(ctx context.Context, lease store.Lease) (ended result, err error) {
	site, err := s.store.SiteByID(ctx, lease.SiteID)
	if err != nil {
		return result{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	var renewing sync.WaitGroup
	defer renewing.Wait()
	defer stop(nil)
	renewing.Go(func() {
		every(ctx, leaseTime/6, func() {
			if err := s.store.Renew(ctx, lease, time.Now().Add(leaseTime)); errors.Is(err, store.ErrNotFound) {
				stop(err)
			}
		})
	})
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	ended, err = s.tasks()[lease.Task].run(ctx, site)
	if err == nil && ended.outcome != nil {
		s.report(lease.Task, site, *ended.outcome)
	}
	return ended, errors.Join(err, context.Cause(ctx))
}

func (s *Server) report(kind store.Kind, site store.Site, outcome store.Outcome) {
	level, label := slog.LevelInfo, "done"
	if outcome.Failed {
		level, label = slog.LevelWarn, "failed"
	}
	s.metrics.tasks.WithLabelValues(string(kind), label).Inc()
	s.Log.Log(context.Background(), level, string(kind)+" "+label, "site", site.Domain, "summary", outcome.Summary)
}

func (s *Server) requestTask(w http.ResponseWriter, r request, site store.Site) error {
	kind := store.Kind(r.PathValue("task"))
	if _, known := s.tasks()[kind]; !known {
		return notFoundf("the tasks are build, crawl, audit and notify")
	}
	allowShrink, err := r.flag("allowShrink")
	if err != nil {
		return err
	}
	if kind == store.Notify {
		if err := s.prepareNotify(r, site); err != nil {
			return err
		}
	}
	if err := s.store.Request(r.Context(), site.ID, kind, allowShrink); err != nil {
		return err
	}
	return s.showSite(w, r, http.StatusAccepted, site)
}

// debugOnly lowers River's records to the debug level. While the database is down it writes several
// a second, and the server has said so once already.
type debugOnly struct{ slog.Handler }

func (h debugOnly) Enabled(ctx context.Context, _ slog.Level) bool {
	return h.Handler.Enabled(ctx, slog.LevelDebug)
}
