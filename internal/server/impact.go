package server

import (
	"net/http"

	"github.com/signpost/signpost/internal/impact"
	"github.com/signpost/signpost/internal/store"
	"github.com/signpost/signpost/lint"
)

// impactView is an [impact.Impact] as the API shows it.
type impactView struct {
	Changed       bool                  `json:"changed"`
	Pages         int                   `json:"pages"`
	Engines       []impact.EngineCounts `json:"engines"`
	Changes       []string              `json:"changes"`
	PageChanges   []pageChangeView      `json:"pageChanges"`
	Alarms        []string              `json:"alarms"`
	Mistakes      []lint.Finding        `json:"mistakes"`
	Diffs         []diffView            `json:"diffs"`
	UnusedExclude []string              `json:"unusedExclude"`
	UnusedPaths   []string              `json:"unusedPaths"`
}

type pageChangeView struct {
	Summary string   `json:"summary"`
	Count   int      `json:"count"`
	Paths   []string `json:"paths"`
}

type diffView struct {
	Title string        `json:"title"`
	Lines []impact.Line `json:"lines"`
	More  int           `json:"more"`
}

func (s *Server) draftImpact(w http.ResponseWriter, r request, old store.Site) error {
	edited, err := readDraft(w, r, old)
	if err != nil {
		return err
	}
	found, err := impact.Of(old, edited, s.tasks.Chunks(r.Context(), old).Items())
	if err != nil {
		return err
	}
	view := impactView{
		Changed: !isRepeat(old, edited), Pages: found.Pages, Engines: found.Engines,
		Changes: r.sentences(found.Changes), Alarms: r.sentences(found.Alarms), Mistakes: r.findings(found.Mistakes),
		Diffs:         r.diffs(old.Settings, edited.Settings),
		UnusedExclude: r.sentences(found.UnusedExclude), UnusedPaths: r.sentences(found.UnusedPaths),
	}
	for _, change := range found.PageChanges {
		view.PageChanges = append(view.PageChanges, pageChangeView{r.words(change.Summary), change.Count, change.Paths})
	}
	return writeJSON(w, http.StatusOK, view)
}

func (r request) diffs(old, edited store.Settings) (views []diffView) {
	for _, diff := range impact.Diffs(old, edited) {
		views = append(views, diffView{r.words(diff.Title), diff.Lines, diff.More})
	}
	return views
}
