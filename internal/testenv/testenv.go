// Package testenv finds what some tests need besides Go. A test that lacks it is skipped, except in
// CI, where .ci/run provides everything and sets SIGNPOST_REQUIRE_ALL.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Shared returns a path in the folder of other people's test data: schemas, samples and the corpus.
func Shared(t testing.TB, path ...string) string {
	t.Helper()
	return filepath.Join(Setting(t, "SIGNPOST_SHARED"), filepath.Join(path...))
}

// PythonDocs returns the HTML folder of Debian's python3.11-doc.
func PythonDocs(t testing.TB) string {
	t.Helper()
	return filepath.Join(Setting(t, "SIGNPOST_SITES"), "usr/share/doc/python3.11/html")
}

// JavaDocs returns the API pages of Debian's openjdk-17-doc.
func JavaDocs(t testing.TB) string {
	t.Helper()
	return filepath.Join(Setting(t, "SIGNPOST_SITES"), "usr/share/doc/openjdk-17-jre-headless/api")
}

// Tool returns the path of a program.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" is not installed")
	}
	return path
}

// ValidateSitemaps fails the test unless the files pass the official schemas.
func ValidateSitemaps(t testing.TB, files ...string) {
	t.Helper()
	args := append([]string{"--nonet", "--noout", "--schema", Shared(t, "sitemaps/xsd/all.xsd")}, files...)
	if out, err := exec.Command(Tool(t, "xmllint"), args...).CombinedOutput(); err != nil {
		t.Errorf("xmllint: %v\n%.2000s", err, out)
	}
}

// Setting returns the value of an environment variable.
func Setting(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		missing(t, name+" is not set")
	}
	return value
}

func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("SIGNPOST_REQUIRE_ALL") != "" {
		t.Fatal(what)
	}
	t.Skip(what)
}
