package spell

import "testing"

func TestNearest(t *testing.T) {
	if got, edits := Nearest("BASE_URL", []string{"out", "baseUrl", "baidu"}); got != "baseUrl" || edits != 1 {
		t.Errorf("got %q after %d edits", got, edits)
	}
}
