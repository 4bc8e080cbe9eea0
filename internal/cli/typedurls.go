package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/internal/urls"
)

// urlList holds --urls and its --encoding.
type urlList struct{ file, encoding string }

func addURLListFlags(cmd *cobra.Command, usage string) *urlList {
	list := new(urlList)
	cmd.Flags().StringVar(&list.file, "urls", "", usage)
	cmd.Flags().StringVar(&list.encoding, "encoding", "", "the encoding of the --urls file, such as gbk (default UTF-8)")
	return list
}

// eachListedURL calls visit with each URL of the list, as it was typed and as a crawler would ask for it.
func (a *app) eachListedURL(ctx context.Context, list *urlList, visit func(typed, target string) error) error {
	encoding, err := textfile.ParseEncoding(list.encoding)
	if err != nil {
		return err
	}
	in, name, err := a.openInput(list.file)
	if err != nil {
		return err
	}
	defer in.Close()

	count := 0
	for line, err := range textfile.List(in, encoding) {
		if err != nil {
			return fmt.Errorf("%s:%d: %w", name, line.Number, err)
		}
		typed := strings.Trim(line.Text, `"`) // as a spreadsheet saves a URL with a comma
		if count == 0 && slices.Contains([]string{"url", "urls", "loc", "address", "path"}, strings.ToLower(typed)) {
			continue
		}
		target, isPlain := typedTarget(typed)
		if !isPlain {
			return fmt.Errorf("%s:%d: %w", name, line.Number, notListed(typed))
		}
		if err := errors.Join(visit(typed, target), ctx.Err()); err != nil {
			return err
		}
		count++
	}
	if count == 0 {
		return fmt.Errorf("%s lists no URLs", name)
	}
	return nil
}

func notListed(text string) error {
	if strings.HasPrefix(text, "<") {
		return errors.New("this is XML, not a list; for a sitemap, pipe 'signpost urls FILE' into --urls -")
	}
	return fmt.Errorf(`%.60q is neither a URL nor a path that starts with "/"`, text)
}

// typedTarget returns the request target that a crawler would send for what a person typed. That is
// not plain when it has neither a host nor a leading slash, and had to be given one.
func typedTarget(typed string) (target string, isPlain bool) {
	origin, target := urls.Split(typed)
	isPlain = origin != "" || strings.HasPrefix(typed, "/")
	if host, _, hasPath := strings.Cut(typed, "/"); !isPlain && (hasPath || strings.HasPrefix(host, "www.")) && strings.Contains(host, ".") {
		if _, err := urls.Normalize("http://" + host); err == nil {
			_, target = urls.Split("http://" + typed)
			isPlain = true
		}
	}
	if strings.Contains(target, "/./") || strings.Contains(target, "/..") {
		if url, err := urls.Normalize("http://host" + target); err == nil {
			_, target = urls.Split(url)
		}
	}
	return urls.Encode(target), isPlain
}

func isWindowsPath(typed string) bool {
	return len(typed) > 2 && typed[1] == ':' && (typed[2] == '/' || typed[2] == '\\') && typed[0] != '/'
}
