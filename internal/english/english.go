// Package english words the numbers and lists in our messages.
package english

import (
	"fmt"
	"strconv"
	"strings"
)

// Number writes n with thousands separators: "1,204".
func Number[N int | int64](n N) string {
	if n < 0 {
		return "-" + Number(-n)
	}
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes n with a regular noun: "1 URL", "1,204 URLs", "2 entries".
func Count[N int | int64](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ry"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// List joins words as a sentence would: "Google, Bing and Yandex".
func List(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Size writes a number of bytes: "512 B", "1.5 MiB".
func Size[N int | int64](bytes N) string {
	size, unit := float64(bytes), "B"
	for _, larger := range [...]string{"KiB", "MiB", "GiB"} {
		if size >= 1024 {
			size, unit = size/1024, larger
		}
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", size), ".0") + " " + unit
}
