package sitemap

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"

	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/textfile"
)

// headSize is how much of a file is looked at to learn its encoding and its format.
const headSize = 4 << 10

// input is one layer of a file's bytes. It counts them, and makes each failure a [*Fault].
type input struct {
	r    io.Reader
	kind FaultKind // of a failure in this layer
	size int64
}

func (in *input) Read(p []byte) (int, error) {
	n, err := in.r.Read(p)
	if in.size += int64(n); in.size > maxFileBytes {
		return 0, &Fault{Kind: TooLarge, Cause: "the file is larger than " + english.Size(maxFileBytes) + " unpacked, the most that is read"}
	}
	if err == nil || err == io.EOF {
		return n, err
	}
	return n, asFault(err, in.kind)
}

func asFault(err error, kind FaultKind) *Fault {
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	if kind == BadGzip {
		return &Fault{Kind: kind, Cause: "the gzip data is broken or cut short (" + err.Error() + ")", Err: err}
	}
	return &Fault{Kind: kind, Cause: err.Error(), Err: err}
}

// peek returns the start of r, and a reader that gives all of r: its failure too, in its place.
func peek(r io.Reader, size int) ([]byte, io.Reader) {
	var head bytes.Buffer
	_, err := head.ReadFrom(io.LimitReader(r, int64(size)))
	if err == nil && head.Len() < size {
		err = io.EOF
	}
	if err != nil {
		r = endedReader{err}
	}
	return head.Bytes(), io.MultiReader(bytes.NewReader(head.Bytes()), r)
}

type endedReader struct{ err error }

func (r endedReader) Read([]byte) (int, error) { return 0, r.err }

// unpack undoes gzip, and returns the first of the bytes too.
func (r *Reader) unpack() (head []byte, content io.Reader, err error) {
	r.input = &input{r: r.source, kind: Unreadable}
	for layer := 0; ; layer++ {
		if head, content = peek(r.input, headSize); !bytes.HasPrefix(head, []byte(gzipHeader[:2])) {
			return head, content, nil
		}
		twice := &Fault{Kind: BadGzip, Cause: "the file is packed with gzip twice, and engines unpack it once"}
		switch layer {
		case 2:
			return nil, nil, twice
		case 1:
			twice.Level = Tolerated
			r.warn(twice)
		}
		unpacked, err := gzip.NewReader(bufio.NewReaderSize(content, 64<<10))
		if err != nil {
			return nil, nil, asFault(err, BadGzip)
		}
		r.input = &input{r: unpacked, kind: BadGzip}
	}
}

// decode returns the content as UTF-8.
func (r *Reader) decode(head []byte, content io.Reader) (io.Reader, error) {
	name, declared := r.options.Encoding, declaredEncoding(head)
	isUTF16 := bytes.HasPrefix(head, []byte("\xFF\xFE")) || bytes.HasPrefix(head, []byte("\xFE\xFF"))
	const wantsUTF8 = "is the file's encoding, but the protocol wants UTF-8"
	atStart := Position{Line: 1, Column: 1}
	switch {
	case isUTF16:
		r.warn(&Fault{Kind: BadEncoding, Level: Advice, Value: "UTF-16", Cause: wantsUTF8, Position: atStart})
	case hasPrefixFold(declared, "utf-16"), hasPrefixFold(declared, "utf-32"): // yet it was read as ASCII
		r.warn(&Fault{Kind: MalformedXML, Level: Tolerated, Value: declared, Cause: "is declared, but is not the file's encoding: declare UTF-8", Position: atStart})
	case declared != "" && !strings.EqualFold(strings.Replace(declared, "-", "", 1), "utf8"):
		if _, err := textfile.ParseEncoding(declared); err != nil {
			return nil, &Fault{Kind: MalformedXML, Value: declared, Cause: "is not a known encoding", Position: atStart}
		}
		name = declared
		r.warn(&Fault{Kind: BadEncoding, Level: Advice, Value: declared, Cause: wantsUTF8, Position: atStart})
	case name == "" && r.options.MayBeGBK && startsAsURL(string(head)):
		if head, content = peek(content, BaiduMaxBytes); !isUTF8Chinese(head) {
			name = "gbk"
		}
	}
	encoding, err := textfile.ParseEncoding(name)
	return textfile.NewReader(content, encoding), err
}

func declaredEncoding(head []byte) string {
	head = bytes.TrimSpace(head)
	if end := bytes.Index(head, []byte("?>")); end >= 0 {
		return readDeclaration(string(head[:end+len("?>")])).encoding
	}
	return ""
}

// isUTF8Chinese tells the two encodings of Baidu's text apart. A few characters of GBK can pass
// for UTF-8, but only for its two-byte letters, and never for Chinese.
func isUTF8Chinese(text []byte) bool {
	if len(text) == BaiduMaxBytes { // its last character may be cut short
		text = text[:bytes.LastIndexByte(text, '\n')+1]
	}
	return utf8.Valid(text) && bytes.ContainsFunc(text, func(r rune) bool { return utf8.RuneLen(r) > 2 })
}
