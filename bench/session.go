package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

// session is one suite's scratch folder and its build of the command.
type session struct {
	dir      string
	signpost string
}

// failure ends a suite early, so that suites read as the steps they measure.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func runSuite(suite func(*session)) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause
		default:
			panic(cause)
		}
	}()
	s := &session{dir: must(os.MkdirTemp("", "signpost-bench-"))}
	defer os.RemoveAll(s.dir)
	s.signpost = s.compile("..", "./cmd/signpost")
	suite(s)
	return nil
}

// compile builds the main package pkg of the module in dir, and returns the program's path.
func (s *session) compile(dir, pkg string) string {
	program := s.path("bin-" + filepath.Base(pkg))
	cmd := exec.Command("go", "build", "-o", program, pkg)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	check(cmd.Run())
	return program
}

func (s *session) path(name string) string { return filepath.Join(s.dir, name) }

// generate writes a file in the scratch folder.
func (s *session) generate(name string, write func(io.Writer)) {
	check(os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	file := must(os.Create(s.path(name)))
	out := bufio.NewWriter(file)
	write(out)
	check(errors.Join(out.Flush(), file.Sync(), file.Close()))
}

func (s *session) write(name, text string) {
	s.generate(name, func(w io.Writer) { must(io.WriteString(w, text)) })
}

// dataPath returns a path under the folder that an environment variable names.
func dataPath(variable, path string) string {
	if os.Getenv(variable) == "" {
		check(fmt.Errorf("%s is not set", variable))
	}
	return filepath.Join(os.Getenv(variable), path)
}
