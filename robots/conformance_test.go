package robots_test

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/signpost/signpost/engine"
	"github.com/signpost/signpost/internal/testenv"
	"github.com/signpost/signpost/robots"
)

type verdictCase struct {
	ID, File, Agent, URL string
	Robots               []byte `json:"robots_b64"`
	Allowed              bool
}

func readCases(t testing.TB, path string, want int) []verdictCase {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if r, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	var cases []verdictCase
	for dec := json.NewDecoder(r); dec.More(); {
		var c verdictCase
		if err := dec.Decode(&c); err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	if len(cases) != want {
		t.Fatalf("%s has %d cases, want %d", path, len(cases), want)
	}
	return cases
}

func readCorpus(t testing.TB) map[string][]byte {
	t.Helper()
	dir := testenv.Shared(t, "robots/corpus")
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	corpus := map[string][]byte{}
	for _, entry := range entries {
		if corpus[entry.Name()], err = os.ReadFile(filepath.Join(dir, entry.Name())); err != nil {
			t.Fatal(err)
		}
	}
	return corpus
}

// checkVerdict asks a fresh policy, which scans, and then the same one indexed.
func checkVerdict(t *testing.T, p *robots.Policy, c verdictCase) {
	t.Helper()
	scanned := p.Explain(c.URL)
	if scanned.Allowed != c.Allowed {
		t.Errorf("%s%s: %s on %.80s: got %+v, want allowed=%v", c.ID, c.File, c.Agent, c.URL, scanned, c.Allowed)
	}
	if indexed := robots.Indexed(p).Explain(c.URL); indexed != scanned {
		t.Errorf("%s%s: %s on %.80s: the index gives %+v, a scan %+v", c.ID, c.File, c.Agent, c.URL, indexed, scanned)
	}
}

func checkCases(t *testing.T, e engine.Engine, cases []verdictCase) {
	t.Helper()
	for _, c := range cases {
		checkVerdict(t, robots.Parse(c.Robots).ForEngine(e, c.Agent), c)
	}
}

func TestGoogleSpec(t *testing.T) {
	checkCases(t, engine.Google, readCases(t, testenv.Shared(t, "robots/google-spec.jsonl"), 400))
}

func TestGoogleQuirks(t *testing.T) {
	checkCases(t, engine.Google, readCases(t, "testdata/google-quirks.jsonl", 66))
}

func TestYandexChecker(t *testing.T) {
	checkCases(t, engine.Yandex, readCases(t, testenv.Shared(t, "robots/yandex.jsonl"), 140))
}

func TestGoogleOnRealFiles(t *testing.T) {
	files := map[string]*robots.File{}
	for name, data := range readCorpus(t) {
		files[name] = robots.Parse(data)
	}
	for _, c := range readCases(t, testenv.Shared(t, "robots/corpus-verdicts.jsonl.gz"), 39776) {
		checkVerdict(t, files[c.File].ForEngine(engine.Google, c.Agent), c)
	}
}
