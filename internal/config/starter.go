package config

import (
	_ "embed"
	"strconv"
	"strings"
)

//go:embed starter.yaml
var starter string

// Starter returns a commented signpost.yaml for a folder of pages.
func Starter(baseURL, dir string) string {
	return strings.NewReplacer("{{baseUrl}}", strconv.Quote(baseURL), "{{dir}}", strconv.Quote(dir)).Replace(starter)
}
