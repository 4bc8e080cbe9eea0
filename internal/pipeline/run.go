package pipeline

import (
	"context"
	"errors"
	"time"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/rebuild"
	"github.com/signpost/signpost/internal/site"
	"github.com/signpost/signpost/internal/urls"
	"github.com/signpost/signpost/sitemap"
)

// InvalidError is an entry that breaks the protocol, and that SkipInvalid would have left out.
type InvalidError struct {
	From Place
	Err  error
}

// AsMessage names the entry's place and its fault.
func (e *InvalidError) AsMessage() message.Message { return message.Of(e.From.Wrap(e.Err)) }

func (e *InvalidError) Error() string { return e.AsMessage().String() }
func (e *InvalidError) Unwrap() error { return e.Err }

type run struct {
	Options
	paths     *site.Patterns // of Paths
	set       *sitemap.Set
	hook      *rebuild.Hook[sitemap.Entry, sitemap.FileInfo]
	skipped   warnings
	fragments fragments
	result    Result
	dated     sitemap.Entry // the last that got its date from the memory
}

// judged is an item that has been through the filter.
type judged struct {
	*Item
	number  int        // among its batch's encoded entries
	engines engine.Set // that may index it
	oldNews bool
}

// Run filters the items and writes the sitemaps to sink. It ranges over chunks on the caller's goroutine.
// With no URL to list it returns [sitemap.ErrEmpty], and a Result that says why.
func Run(ctx context.Context, options Options, chunks Chunks, sink sitemap.Sink) (Result, error) {
	r, err := newRun(options, sink)
	if err != nil {
		return Result{}, err
	}
	err = r.feed(ctx, chunks)
	r.skipped.flush(r.Warn)
	if err != nil {
		return Result{}, err
	}
	r.fragments.warn(r.Warn)
	r.warnOfUnused("exclude", r.Filter.exclude)
	r.warnOfUnused("paths", r.paths)
	if r.result.URLs == 0 {
		return r.result, sitemap.ErrEmpty
	}
	r.result.Files, err = r.set.Close()
	return r.result, err
}

func newRun(options Options, sink sitemap.Sink) (_ *run, err error) {
	if options.Warn == nil {
		options.Warn = func(message.Message) {}
	}
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	if options.Filter == nil {
		options.Filter = FilterFor(options.Settings, options.Robots)
	}
	var matches []string
	for _, rule := range options.Settings.Paths {
		matches = append(matches, rule.Match)
	}
	r := &run{
		Options: options,
		paths:   options.Settings.Patterns(matches),
		hook:    &rebuild.Hook[sitemap.Entry, sitemap.FileInfo]{},
		result:  Result{LeftOut: map[Reason]int{}},
	}
	if r.Memory != nil {
		r.hook.Previous = r.Memory.Files()
	}
	r.set, err = sitemap.NewSet(hookedSink{sink, r.hook}, r.setOptions())
	return r, err
}

type hookedSink struct {
	sitemap.Sink
	*rebuild.Hook[sitemap.Entry, sitemap.FileInfo]
}

func (r *run) setOptions() sitemap.SetOptions {
	s := &r.Settings
	options := sitemap.SetOptions{
		BaseURL:    s.FilesBase().String(),
		Name:       s.SitemapFile(),
		ChildName:  r.ChildName,
		Gzip:       s.Gzip,
		Stylesheet: s.Stylesheet,
		Timezone:   s.Timezone.Location,
		Warn:       func(advice error) { r.Warn(message.Of(advice)) },
	}
	for _, url := range s.ExtraSitemaps {
		options.Extra = append(options.Extra, s.BaseURL.Join(url))
	}
	if r.Filter.targets.Has(engine.Baidu) {
		options.Baidu = s.Baidu.Options()
	}
	if r.Memory != nil {
		options.LastModified = r.Memory.FileDate
	}
	return options
}

// judge is the half of the work that runs on any core.
func (r *run) judge(j *judged) {
	if err := r.Filter.locate(j.Item); err != nil {
		if _, isFault := errors.AsType[*sitemap.Fault](err); isFault && j.LeftOut == "" && j.Invalid == nil {
			j.Invalid = err
		}
		return // the set refuses any other
	}
	j.engines, j.LeftOut = r.Filter.judge(j.Item)
	if j.LeftOut != "" {
		return
	}
	if r.Memory != nil && j.Fingerprint == 0 && !j.Kept {
		j.Fingerprint, j.bare = fingerprint(&j.Entry), true
	}
	r.complete(j)
}

// write is the other half.
func (r *run) write(j *judged, encoded rebuild.Batch[sitemap.Entry]) error {
	r.fragments.note(j)
	err := j.Invalid
	switch {
	case j.LeftOut != "" && (err == nil || j.LeftOut == Excluded):
		r.leaveOut(j, j.LeftOut)
		return nil
	case err == nil:
		if err = r.list(j, encoded); err == nil {
			return nil
		}
		if errors.Is(err, sitemap.ErrDuplicate) {
			r.leaveOut(j, Duplicate)
			return nil
		}
		if _, isFault := errors.AsType[*sitemap.Fault](err); !isFault {
			return err
		}
	}
	invalid := &InvalidError{j.From, err}
	if !r.SkipInvalid {
		return invalid
	}
	r.skipped.add(invalid)
	j.Detail = invalid.AsMessage()
	r.leaveOut(j, Invalid)
	return nil
}

func (r *run) list(j *judged, encoded rebuild.Batch[sitemap.Entry]) error {
	var date sitemap.Date
	var last rebuild.Placement
	if r.Memory != nil {
		date, last = r.Memory.Recall(j.Location.loc, j.Item)
	}
	if r.awaitsDate(j) {
		r.dated = j.Entry
		r.dated.LastModified = date
		j.number = encoded.Encode(&r.dated, j.Location.checked())
	}
	if j.engines&r.Filter.standard == 0 || !j.Location.inside {
		last.Standard = rebuild.Omit
	}
	if !j.engines.Has(engine.Baidu) {
		last.Baidu = rebuild.Omit
	}
	at, err := encoded.Place(j.number, last)
	if err != nil {
		return err
	}
	r.result.URLs++
	if j.oldNews {
		r.result.OldNews++
	}
	if j.Kept || r.Trace != nil {
		r.report(Decision{URL: j.Location.loc, Engines: j.engines & r.Filter.targets, Detail: j.Detail}, j.Kept)
	}
	if r.Memory == nil {
		return nil
	}
	return r.Memory.Record(j.Location.loc, j.Item, at, last.Baidu != rebuild.Omit)
}

func (r *run) leaveOut(j *judged, reason Reason) {
	r.result.LeftOut[reason]++
	if r.Trace == nil && reason != Unknown {
		return
	}
	decision := Decision{URL: j.Location.loc, Reason: reason, Detail: j.Detail}
	if j.Location.loc == "" {
		decision.URL = urls.Encode(urls.Redact(j.URL))
	}
	if reason == Blocked {
		if rule := r.Filter.BlockingRule(j.Location.loc); !rule.IsZero() {
			decision.Detail = rule
		}
	}
	r.report(decision, reason == Unknown)
}

func (r *run) report(decision Decision, unknown bool) {
	if unknown {
		r.result.Unknown = append(r.result.Unknown, decision)
	}
	if r.Trace != nil {
		r.Trace(decision)
	}
}

func (r *run) warnOfUnused(setting string, patterns *site.Patterns) {
	for _, pattern := range patterns.Unused() {
		r.Warn(message.New("pipeline.unused-pattern").Text("setting", setting).Text("pattern", pattern))
	}
}
