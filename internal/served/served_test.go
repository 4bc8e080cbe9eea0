package served

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func ask(f *File, method string, header ...string) *httptest.ResponseRecorder {
	r, w := httptest.NewRequest(method, "/", nil), httptest.NewRecorder()
	for i := 0; i < len(header); i += 2 {
		r.Header.Set(header[i], header[i+1])
	}
	f.ServeHTTP(w, r)
	return w
}

func TestContentTypes(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"robots.txt", "\xb0", "text/plain; charset=utf-8"},
		{"sitemap.xml", "<", "application/xml; charset=utf-8"},
		{"sitemap-pages-1.xml.gz", "\x1f", "application/gzip"},
		{"sitemap-baidu-1.txt", "中", "text/plain; charset=utf-8"},
		{"sitemap-baidu-1.txt", "\xd6\xd0", "text/plain; charset=gbk"},
	} {
		if got := ask(New(c.name, []byte(c.body)), "GET").Header().Get("Content-Type"); got != c.want {
			t.Errorf("%s is %s, want %s", c.name, got, c.want)
		}
	}
}

func TestGzip(t *testing.T) {
	file := New("sitemap.xml", []byte("<urlset/>"))
	plain, packed := ask(file, "GET", "Accept-Encoding", "gzip;q=0.0, br"), ask(file, "GET", "Accept-Encoding", "br, GZIP; q=0.5")
	reader, err := gzip.NewReader(packed.Body)
	if err != nil {
		t.Fatal(err)
	}
	if body, _ := io.ReadAll(reader); string(body) != "<urlset/>" || plain.Body.String() != "<urlset/>" {
		t.Errorf("packed %q, plain %q", body, plain.Body)
	}
	if plain.Header().Get("ETag") == packed.Header().Get("ETag") || plain.Header().Get("Vary") != "Accept-Encoding" {
		t.Errorf("a cache could mix up %v and %v", plain.Header(), packed.Header())
	}
	if twice := ask(New("a.xml.gz", nil), "GET", "Accept-Encoding", "gzip"); twice.Header().Get("Content-Encoding") != "" {
		t.Error("a packed file was packed again")
	}
}

func TestMethodsAndValidators(t *testing.T) {
	file := New("robots.txt", []byte("User-agent: *\n"))
	head := ask(file, "HEAD")
	if head.Body.Len() != 0 || head.Header().Get("Content-Length") != "14" {
		t.Errorf("HEAD gave %q with %v", head.Body, head.Header())
	}
	for tags, want := range map[string]int{`"x", W/` + head.Header().Get("ETag"): http.StatusNotModified, `"x"`: http.StatusOK} {
		if got := ask(file, "GET", "If-None-Match", tags).Code; got != want {
			t.Errorf("If-None-Match %s gave %d", tags, got)
		}
	}
	if got := ask(file, "POST").Code; got != http.StatusMethodNotAllowed {
		t.Errorf("POST gave %d", got)
	}
}
