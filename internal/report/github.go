package report

import (
	"bufio"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/lint"
)

var annotationLevels = [...]string{lint.Note: "notice", lint.Warning: "warning", lint.Error: "error"}

// GitHub writes findings as the workflow commands that GitHub Actions turns into annotations.
func GitHub(w io.Writer, findings Findings) error {
	out := bufio.NewWriter(w)
	// Unescaped, a line break in a quoted file would start a command of that file's choosing.
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	for f := range findings {
		message := fullMessage(f)
		fmt.Fprintf(out, "::%s ", annotationLevels[f.Severity])
		switch {
		case f.File != "" && !fetch.IsURL(f.File):
			fmt.Fprintf(out, "file=%s,%s", property.Replace(filepath.ToSlash(filepath.Clean(f.File))), annotationRegion(f))
		case !aboutSite(f):
			message = place(f) + ": " + message
		}
		lines := strings.Split(message, "\n")
		for i, line := range lines {
			lines[i] = printable(line)
		}
		fmt.Fprintf(out, "title=%s::%s\n", property.Replace(string(f.Code)), data.Replace(strings.Join(lines, "\n")))
	}
	return out.Flush()
}

func annotationRegion(f lint.Finding) string {
	switch {
	case f.Line == 0:
		return ""
	case f.Column == 0:
		return fmt.Sprintf("line=%d,", f.Line)
	}
	return fmt.Sprintf("line=%d,col=%d,endColumn=%d,", f.Line, f.Column, f.Column+max(f.Width, 1)-1)
}
