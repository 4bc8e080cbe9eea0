// Package served answers HTTP requests for a file that is held in memory.
package served

import (
	"bytes"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/zeebo/xxh3"
)

// File is a robots.txt or a sitemap, ready to serve. It is safe for concurrent use.
type File struct {
	contentType []string
	plain       form
	gzipped     func() *form // nil for a file that is packed already
}

// form is one encoding of a file, with header values made once since every answer has them.
type form struct {
	body                   []byte
	etag, length, encoding []string
}

// Header values that all answers share. Nothing appends to them in place, as their capacity is 1.
var (
	typeXML        = []string{"application/xml; charset=utf-8"}
	typeGzip       = []string{"application/gzip"}
	typeText       = []string{"text/plain; charset=utf-8"}
	typeGBK        = []string{"text/plain; charset=gbk"}
	acceptEncoding = []string{"Accept-Encoding"}
	encodingGzip   = []string{"gzip"}
)

// New returns a file whose content type follows from its name. It keeps body, which must not change.
func New(name string, body []byte) *File {
	f := &File{contentType: typeText, plain: newForm(body, nil)}
	switch extension := path.Ext(name); {
	case extension == ".gz":
		f.contentType = typeGzip
		return f
	case extension == ".xml":
		f.contentType = typeXML
	case path.Base(name) != "robots.txt" && !utf8.Valid(body):
		f.contentType = typeGBK // Baidu's TXT, the only other encoding that we write
	}
	f.gzipped = sync.OnceValue(func() *form { return new(newForm(pack(body), encodingGzip)) })
	return f
}

func newForm(body []byte, encoding []string) form {
	etag := `"` + strconv.FormatUint(xxh3.Hash(body), 36) + `"`
	return form{body, []string{etag}, []string{strconv.Itoa(len(body))}, encoding}
}

var packers = sync.Pool{New: func() any { return gzip.NewWriter(nil) }}

func pack(body []byte) []byte {
	var packed bytes.Buffer
	packer := packers.Get().(*gzip.Writer)
	defer packers.Put(packer)
	packer.Reset(&packed)
	_, _ = packer.Write(body) // a buffer takes everything
	_ = packer.Close()
	return bytes.Clone(packed.Bytes())
}

// Body returns the file's bytes.
func (f *File) Body() []byte { return f.plain.body }

// ServeHTTP answers GET and HEAD, with gzip, an ETag and 304.
func (f *File) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "only GET and HEAD", http.StatusMethodNotAllowed)
		return
	}
	form := &f.plain
	if f.gzipped != nil {
		if vary := header["Vary"]; vary == nil {
			header["Vary"] = acceptEncoding
		} else {
			header["Vary"] = append(vary, acceptEncoding...)
		}
		if acceptsGzip(r.Header["Accept-Encoding"]) {
			form = f.gzipped()
			header["Content-Encoding"] = form.encoding
		}
	}
	header["Content-Type"], header["Etag"] = f.contentType, form.etag
	if r.Header["If-None-Match"] != nil || r.Header["Range"] != nil {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(form.body))
		return
	}
	header["Content-Length"] = form.length
	if r.Method == http.MethodGet {
		_, _ = w.Write(form.body) // a client that went away needs no word
	}
}

func acceptsGzip(lines []string) bool {
	for _, line := range lines {
		for item := range strings.SplitSeq(line, ",") {
			coding, weight, _ := strings.Cut(item, ";")
			if strings.EqualFold(strings.TrimSpace(coding), "gzip") {
				return weight == "" || strings.ContainsAny(weight, "123456789")
			}
		}
	}
	return false
}
