package english

import "testing"

func TestWording(t *testing.T) {
	for _, c := range [][2]string{
		{Number(-1234567), "-1,234,567"},
		{Number(999), "999"},
		{Count(1, "entry"), "1 entry"},
		{Count(0, "entry"), "0 entries"},
		{Count(2, "day"), "2 days"},
		{Count(1000, "index"), "1,000 indexes"},
		{List([]string{"a"}, "or"), "a"},
		{List([]string{"a", "b", "c"}, "and"), "a, b and c"},
		{Size(512), "512 B"},
		{Size(3 << 19), "1.5 MiB"},
	} {
		if got, want := c[0], c[1]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
