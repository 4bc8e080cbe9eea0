package sitemap

import (
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

// ParseFrequency reads a change frequency in any letter case. Empty text gives none.
func ParseFrequency(text string) (f Frequency, err error) {
	err = f.set(strings.TrimSpace(text)).refusal()
	return f, err
}

// ParseMobile reads a form of Baidu's mobile tag. "true" is the tag with no type, and "false" is [Desktop].
func ParseMobile(text string) (m Mobile, err error) {
	err = m.set(text).refusal()
	return m, err
}

// Each setter below takes trimmed text. It stores what the text plainly means, and returns a
// fault unless that is also how the protocol spells it.

func (f *Frequency) set(text string) *Fault {
	if Frequency(text).check() == nil {
		*f = Frequency(text)
		return nil
	}
	if lower := Frequency(strings.ToLower(text)); lower.check() == nil {
		*f = lower
		return tolerated(text, "must be in lower case")
	}
	return Frequency(text).check()
}

func (f Frequency) check() *Fault {
	switch f {
	case "", Always, Hourly, Daily, Weekly, Monthly, Yearly, Never:
		return nil
	}
	return invalid(string(f), "is not always, hourly, daily, weekly, monthly, yearly or never")
}

func (m *Mobile) set(text string) *Fault {
	word := Mobile(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	switch word {
	case "mobile,pc":
		word = MobileResponsive
	case "true", "1":
		word = MobileTag
	case "false", "0", "no", "none", "desktop":
		word = Desktop
	}
	if word.check() != nil {
		return Mobile(text).check()
	}
	*m = word
	return nil
}

func (m Mobile) check() *Fault {
	switch m {
	case "", MobileTag, MobileOnly, MobileResponsive, MobileAdaptive, Desktop, "autoadapt": // the last is Baidu's older word
		return nil
	}
	return invalid(string(m), `is not "mobile", "pc,mobile", "htmladapt", "yes" (the tag with no type) or "pc" (no tag)`)
}

func (a *YesNo) set(text string) *Fault {
	switch lower := strings.ToLower(text); lower {
	case "yes", "no":
		*a = YesNo(lower)
		return nil
	case "true", "1":
		*a = Yes
	case "false", "0":
		*a = No
	default:
		return YesNo(text).check()
	}
	return tolerated(text, "must be written as yes or no")
}

func (a YesNo) check() *Fault {
	if a == "" || a == Yes || a == No {
		return nil
	}
	return invalid(string(a), "is not yes or no")
}

func (d *Date) set(text string) *Fault {
	if date, ok := parseW3C(text); ok {
		*d = date
		return nil
	}
	date, err := parseSpelling(text)
	if err != nil {
		return invalid(text, err.Error())
	}
	*d = date
	if text == date.w3c {
		return tolerated(text, "has a time but no time zone: add one, such as Z or +08:00, or give the date alone")
	}
	return tolerated(text, "is not a W3C date, such as 2026-04-20 or 2026-04-20T12:00:00+08:00")
}

func setDecimal(field **float64, text string) *Fault {
	if len(text) == 3 && isDigit(text[0]) && text[1] == '.' && isDigit(text[2]) {
		*field = new(float64((text[0]-'0')*10+text[2]-'0') / 10) // nearly every priority
		return nil
	}
	narrow := width.Narrow.String(text)
	n, err := strconv.ParseFloat(strings.Replace(narrow, ",", ".", 1), 64)
	if err != nil || strings.Trim(narrow, digits+"+-.,eE") != "" {
		return invalid(text, "is not a number")
	}
	*field = &n
	if narrow != text || strings.ContainsAny(text, ",eE") {
		return tolerated(text, "must be written with digits and a decimal point")
	}
	return nil
}

func setInteger[N int | int64](field **N, text string) *Fault {
	whole, fraction, hasFraction := strings.Cut(text, ".")
	n, err := strconv.ParseInt(whole, 10, 64)
	if err != nil || int64(N(n)) != n || fraction != "" && fraction != "0" { // 1.000 may be a thousand
		return invalid(text, "is not a whole number")
	}
	*field = new(N(n))
	if hasFraction {
		return tolerated(text, "must be written without a decimal point")
	}
	return nil
}

func checkPriority(priority *float64) *Fault {
	return checkRange(priority, 1, "is not between 0.0 and 1.0")
}

func checkRange[N int | int64 | float64](n *N, most N, cause string) *Fault {
	if n == nil || 0 <= *n && *n <= most {
		return nil
	}
	return invalid(strconv.FormatFloat(float64(*n), 'g', 15, 64), cause)
}
