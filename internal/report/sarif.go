package report

import (
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/lint"
)

// The parts of SARIF 2.1.0 that we write. A library would hold every result in memory, and slow each start.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		ColumnKind string       `json:"columnKind"`
		Results    sarifResults `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               lint.Code `json:"id"`
		ShortDescription sarifText `json:"shortDescription"`
		HelpURI          string    `json:"helpUri"`
	}
	sarifResult struct {
		RuleID          lint.Code        `json:"ruleId"`
		Level           lint.Severity    `json:"level"`
		Message         sarifText        `json:"message"`
		Locations       [1]sarifLocation `json:"locations"`
		OccurrenceCount int              `json:"occurrenceCount,omitzero"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region,omitzero"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitzero"`
		EndColumn   int `json:"endColumn,omitzero"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResults Findings
)

// SARIF writes findings as the log that code scanning services read. version is Signpost's own.
func SARIF(w io.Writer, findings Findings, version string) error {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: sarifResults(findings)}
	run.Tool.Driver = sarifDriver{Name: "Signpost", Version: version, InformationURI: projectURL}
	for _, cause := range causes {
		rule := sarifRule{cause.code, sarifText{cause.title}, manualPage(cause.code)}
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, rule)
	}
	log := sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true), jsontext.WithIndent("  ")), log)
}

func (results sarifResults) MarshalJSONTo(out *jsontext.Encoder) error {
	if err := out.WriteToken(jsontext.BeginArray); err != nil {
		return err
	}
	for f := range results {
		result := sarifResult{f.Code, f.Severity, sarifText{fullMessage(f)}, [1]sarifLocation{locationOf(f)}, f.Count}
		if err := json.MarshalEncode(out, result); err != nil {
			return err
		}
	}
	return out.WriteToken(jsontext.EndArray)
}

func locationOf(f lint.Finding) (at sarifLocation) {
	at.Physical.Artifact.URI = uriOf(f)
	if f.Line > 0 {
		at.Physical.Region = sarifRegion{StartLine: f.Line, StartColumn: f.Column}
		if f.Column > 0 && f.Width > 0 {
			at.Physical.Region.EndColumn = f.Column + f.Width
		}
	}
	return at
}

// uriOf names a finding's file. A relative path stays one, so that a service can find it in the repository.
func uriOf(f lint.Finding) string {
	switch {
	case f.File == "":
		return f.URL
	case fetch.IsURL(f.File):
		return f.File
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(f.File))}
	if filepath.IsAbs(f.File) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/") // a drive's letter needs the slash too
	}
	return uri.String()
}
