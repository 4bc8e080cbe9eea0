package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/signpost/signpost/internal/testenv"
)

func TestEverydayVerdicts(t *testing.T) { testVerdicts(t, "testdata/robots-everyday.jsonl") }

func TestVerdictsOfYandexsChecker(t *testing.T) {
	testVerdicts(t, testenv.Shared(t, "robots/yandex.jsonl"), "--engine=yandex")
}

func testVerdicts(t *testing.T, path string, flags ...string) {
	cases, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		var c struct {
			Robots, Agent, URL string
			Bytes              []byte `json:"robots_b64"`
			Allowed            bool
		}
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		expect := map[bool]string{true: "allowed", false: "blocked"}[c.Allowed]
		if got := run(t, c.Robots+string(c.Bytes), append([]string{"test", "-", c.URL, "--agent", c.Agent, "--expect", expect}, flags...)...); got.status != exitOK {
			t.Errorf("%s%+v", line, got)
		}
	}
}
