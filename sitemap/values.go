package sitemap

import (
	"fmt"
	"strconv"
	"strings"
)

// ParseFrequency reads a change frequency in any letter case. Empty text gives none.
func ParseFrequency(text string) (Frequency, error) {
	if f := Frequency(text); f.valid() {
		return f, nil
	}
	if f := Frequency(strings.ToLower(strings.TrimSpace(text))); f.valid() {
		return f, nil
	}
	return "", fmt.Errorf("%s is not always, hourly, daily, weekly, monthly, yearly or never", quote(text))
}

func (f Frequency) valid() bool {
	switch f {
	case "", Always, Hourly, Daily, Weekly, Monthly, Yearly, Never:
		return true
	}
	return false
}

// ParsePriority reads a number from 0 to 1, with a decimal point or comma. Empty text gives nil.
func ParsePriority(text string) (*float64, error) {
	priority, err := parseDecimal(text)
	if err == nil {
		err = checkRange(priority, 0, 1)
	}
	return priority, err
}

// ParseMobile reads a form of Baidu's mobile tag. "true" is the tag with no type, and "false" is [Desktop].
func ParseMobile(text string) (Mobile, error) {
	switch m := Mobile(strings.ToLower(strings.Join(strings.Fields(text), ""))); m {
	case "", MobileTag, MobileOnly, MobileResponsive, MobileAdaptive, Desktop, "autoadapt": // the last is Baidu's older word
		return m, nil
	case "mobile,pc":
		return MobileResponsive, nil
	case "true", "1":
		return MobileTag, nil
	case "false", "0", "no", "none", "desktop":
		return Desktop, nil
	}
	return "", fmt.Errorf(`%s is not "mobile", "pc,mobile", "htmladapt", "yes" (the tag with no type) or "pc" (no tag)`, quote(text))
}

func parseDecimal(text string) (*float64, error) {
	if text = strings.TrimSpace(text); text == "" {
		return nil, nil
	}
	if len(text) == 3 && isDigit(text[0]) && text[1] == '.' && isDigit(text[2]) {
		return new(float64((text[0]-'0')*10+text[2]-'0') / 10), nil // nearly every priority
	}
	n, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil || strings.Trim(text, digits+"+-.,eE") != "" {
		return nil, fmt.Errorf("%s is not a number", quote(text))
	}
	return &n, nil
}

func checkRange[N int | int64 | float64](n *N, low, high N) error {
	if n == nil || low <= *n && *n <= high {
		return nil
	}
	return fmt.Errorf("%v is not between %v and %v", *n, low, high)
}

// quote shows a value in a message, cut short if it is long.
func quote(text string) string {
	const most = 120
	if len(text) > most {
		return strconv.Quote(strings.ToValidUTF8(text[:most], "") + "…")
	}
	return strconv.Quote(text)
}
