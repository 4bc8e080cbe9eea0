package sitemap

import (
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/signpost/signpost/internal/dates"
	"github.com/signpost/signpost/internal/message"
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

const digits = "0123456789"

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Each setter below takes trimmed text. It stores what the text plainly means, and returns a
// fault unless that is also how the protocol spells it.

func (f *Frequency) set(text string) *Fault {
	if Frequency(text).check() == nil {
		*f = Frequency(text)
		return nil
	}
	if lower := Frequency(strings.ToLower(text)); lower.check() == nil {
		*f = lower
		return tolerated(text, message.New("sitemap.not-lower"))
	}
	return Frequency(text).check()
}

// frequencies go by their first letter, which is quicker than a switch where they vary from entry to entry.
var frequencies = [256]Frequency{'a': Always, 'h': Hourly, 'd': Daily, 'w': Weekly, 'm': Monthly, 'y': Yearly, 'n': Never}

func (f Frequency) check() *Fault {
	if f == "" || f == frequencies[f[0]] {
		return nil
	}
	return invalid(string(f), message.New("sitemap.bad-frequency"))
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
	return invalid(string(m), message.New("sitemap.bad-mobile"))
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
	return tolerated(text, message.New("sitemap.other-yes-no"))
}

func (a YesNo) check() *Fault {
	if a == "" || a == Yes || a == No {
		return nil
	}
	return invalid(string(a), message.New("sitemap.not-yes-no"))
}

func (d *Date) set(text string) *Fault {
	if date, ok := dates.ParseW3C(text); ok {
		d.w3c = date
		return nil
	}
	date, err := dates.ParseSpelling(text)
	if err != nil {
		return invalid(text, message.Of(err))
	}
	d.w3c = date
	if text == string(date) {
		return tolerated(text, message.New("sitemap.no-zone"))
	}
	return tolerated(text, message.New("sitemap.not-w3c"))
}

func setDecimal(field **float64, text string) *Fault {
	if len(text) == 3 && isDigit(text[0]) && text[1] == '.' && isDigit(text[2]) {
		*field = new(float64((text[0]-'0')*10+text[2]-'0') / 10) // nearly every priority
		return nil
	}
	narrow := width.Narrow.String(text)
	n, err := strconv.ParseFloat(strings.Replace(narrow, ",", ".", 1), 64)
	if err != nil || strings.Trim(narrow, digits+"+-.,eE") != "" {
		return invalid(text, message.New("sitemap.not-number"))
	}
	*field = &n
	if narrow != text || strings.ContainsAny(text, ",eE") {
		return tolerated(text, message.New("sitemap.other-number"))
	}
	return nil
}

func setInteger[N int | int64](field **N, text string) *Fault {
	whole, fraction, hasFraction := strings.Cut(text, ".")
	n, err := strconv.ParseInt(whole, 10, 64)
	if err != nil || int64(N(n)) != n || fraction != "" && fraction != "0" { // 1.000 may be a thousand
		return invalid(text, message.New("sitemap.not-whole"))
	}
	*field = new(N(n))
	if hasFraction {
		return tolerated(text, message.New("sitemap.decimal-point"))
	}
	return nil
}

func checkPriority(priority *float64) *Fault {
	return checkRange(priority, 1, message.New("sitemap.bad-priority"))
}

func checkRange[N int | int64 | float64](n *N, most N, reason message.Message) *Fault {
	if n == nil || 0 <= *n && *n <= most {
		return nil
	}
	return invalid(strconv.FormatFloat(float64(*n), 'g', 15, 64), reason)
}
