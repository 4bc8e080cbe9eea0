package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/signpost/signpost/internal/message"
	"github.com/signpost/signpost/internal/pipeline"
	"github.com/signpost/signpost/internal/source/grid"
	"github.com/signpost/signpost/internal/textfile"
	"github.com/signpost/signpost/sitemap"
)

// JSONLines reads an entry from each line of r. Messages call the input name.
func JSONLines(r io.Reader, name string) pipeline.Items {
	return readJSONLines(textfile.NewReader(r, textfile.Encoding{}), name).Items()
}

// readJSON reads an array or JSON Lines, whichever the text is: each is often saved under the other's name.
func readJSON(text io.Reader, name string) pipeline.Chunks {
	content := bufio.NewReader(text)
	head, _ := content.Peek(content.Size()) // the reader repeats an error when it is reached
	if !isLaidOut(head) {
		return readJSONLines(content, name)
	}
	return pipeline.ChunksOf(pipeline.Stream(func(emit pipeline.Emit) error { return readJSONValues(content, name, emit) }))
}

// isLaidOut reports whether text starts with an array, or with an entry that takes several lines.
func isLaidOut(text []byte) bool {
	for line := range textfile.List(bytes.NewReader(text), textfile.Encoding{}) {
		if strings.HasPrefix(line.Text, "[") || strings.HasSuffix(line.Text, "{") || strings.HasSuffix(line.Text, "[") {
			return true
		}
		if strings.HasPrefix(line.Text, "{") {
			break
		}
	}
	return false
}

func readJSONLines(text io.Reader, name string) pipeline.Chunks {
	return pipeline.StreamChunks(func(emit func(pipeline.Chunk) bool) error {
		scanner := textfile.NewScanner(text)
		for {
			lines := scanner.Peek(pipeline.ChunkSize)
			if lines.Text == "" {
				break
			}
			scanner.Skip(lines)
			if !emit(func(items []pipeline.Item) []pipeline.Item { return decodeLines(items, lines, name) }) {
				return nil
			}
		}
		line, err := scanner.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		return pipeline.Place{Source: name, Number: line.Number}.Wrap(err)
	})
}

func decodeLines(items []pipeline.Item, lines textfile.Lines, name string) []pipeline.Item {
	var (
		buffer  bytes.Buffer
		decoder jsontext.Decoder
	)
	for lines.Text != "" {
		line := lines.Cut()
		text := textfile.Trim(line.Text)
		if text == "" || textfile.IsFence(text) {
			continue
		}
		items = append(items, pipeline.Item{From: pipeline.Place{Source: name, Number: line.Number}})
		item := &items[len(items)-1]
		buffer.Reset()
		buffer.WriteString(text)
		decoder.Reset(&buffer)
		if err := decodeItem(&decoder, item); err != nil {
			item.Invalid = grid.ExplainSyntax(err)
		} else if rest := decoder.UnreadBuffer(); len(rest) > 0 {
			item.Invalid = message.New("table.after-entry").Text("text", fmt.Sprintf("%.40s", rest)).Err()
		}
	}
	return items
}

// readJSONValues reads arrays of entries, and entries that stand alone, however they are laid out.
func readJSONValues(text io.Reader, name string, emit pipeline.Emit) error {
	input := &meteredReader{in: text}
	decoder := jsontext.NewDecoder(input)
	entries := 0
	placeOf := func(tail []byte) pipeline.Place {
		line := input.lineOf(tail)
		if line == 1 && entries > 0 { // the file may be one long line
			return pipeline.Place{Source: name, Unit: pipeline.Entry, Number: entries + 1}
		}
		return pipeline.Place{Source: name, Number: line}
	}
	for {
		input.sinceEntry = 0
		var err error
		switch kind := decoder.PeekKind(); {
		case kind == 0, kind == ']', kind == '[' && decoder.StackDepth() == 0:
			_, err = decoder.ReadToken()
		default:
			item := pipeline.Item{From: placeOf(bytes.TrimLeft(decoder.UnreadBuffer(), ", \t\r\n"))}
			if err = decodeItem(decoder, &item); err != nil {
				break
			}
			entries++
			if !emit(item) {
				return nil
			}
		}
		if err == io.EOF { //nolint:errorlint // the decoder wraps one that comes too soon
			return nil
		} else if err != nil {
			return placeOf(fromFault(decoder, err)).Wrap(grid.ExplainSyntax(err))
		}
	}
}

// decodeItem reads the next value. If that is JSON but no entry, the item is invalid and the error nil.
func decodeItem(decoder *jsontext.Decoder, item *pipeline.Item) error {
	err := item.UnmarshalJSONFrom(decoder)
	if _, ok := errors.AsType[*sitemap.Fault](err); ok {
		item.Invalid, err = err, nil
	} else if err == nil && item.URL == "" {
		item.Invalid = message.New("table.entry-without-url").Err()
	}
	return err
}

// fromFault returns what the decoder has buffered from the place of err on.
func fromFault(decoder *jsontext.Decoder, err error) []byte {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return nil
	}
	unread := decoder.UnreadBuffer()
	return unread[min(max(int(syntax.ByteOffset-decoder.InputOffset()), 0), len(unread)):]
}

// meteredReader counts the lines that a decoder reads, and bounds the size of an entry.
type meteredReader struct {
	in         io.Reader
	lineEnds   int
	sinceEntry int // bytes read since the present entry started
}

func (m *meteredReader) Read(p []byte) (int, error) {
	const step = 2048 // small, since lineOf counts what is buffered for each entry
	if m.sinceEntry > textfile.MaxLine+step {
		return 0, message.New("table.long-entry").Size("limit", textfile.MaxLine).Err()
	}
	n, err := m.in.Read(p[:min(len(p), step)])
	m.lineEnds += bytes.Count(p[:n], []byte("\n"))
	m.sinceEntry += n
	return n, err
}

// lineOf returns the number of the line on which tail, the last of what was read, starts.
func (m *meteredReader) lineOf(tail []byte) int {
	return 1 + m.lineEnds - bytes.Count(tail, []byte("\n"))
}
