package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/signpost/signpost/internal/atomicfile"
	"github.com/signpost/signpost/internal/config"
	"github.com/signpost/signpost/internal/urls"
)

const exampleBase = "https://example.com"

func newInitCommand(a *app) *cobra.Command {
	var baseURL string
	var force bool
	cmd := &cobra.Command{
		Use:     "init [FOLDER]",
		Short:   "Write a commented " + config.Name,
		Long:    "Init writes a commented " + config.Name + " into the working folder. FOLDER holds the site's pages.",
		Example: "  signpost init public --base-url " + exampleBase,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			base, err := urls.ParseBase(cmp.Or(baseURL, exampleBase))
			if err != nil {
				return fmt.Errorf("--base-url: %w", err)
			}
			if _, err := os.Lstat(config.Name); !force && !errors.Is(err, fs.ErrNotExist) {
				return errors.New(config.Name + " exists already: edit it, or pass --force to overwrite it")
			}
			dir := filepath.ToSlash(cmp.Or(append(args, generatorFolder())...))
			if err := atomicfile.WriteBytes(config.Name, []byte(config.Starter(strings.TrimSuffix(base.String(), "/"), dir))); err != nil {
				return err
			}
			next := "run"
			if baseURL == "" {
				next = "set baseUrl in it, and run"
			}
			_, err = fmt.Fprintf(a.stdout, "Wrote %s, for the pages in %s. Next, %s: signpost build\n", config.Name, dir, next)
			return err
		},
	}
	cmd.Flags().StringVar(&baseURL, "base-url", "", "the `URL` that the site is served at")
	cmd.Flags().BoolVar(&force, "force", false, "overwrite "+config.Name)
	return cmd
}

// generatorFolder returns the first of site generators' usual output folders that has a home page.
func generatorFolder() string {
	for _, dir := range []string{"dist", "out", "_site", "site", "build", "public", "."} {
		if _, err := os.Stat(filepath.Join(dir, "index.html")); err == nil {
			return dir
		}
	}
	return "public"
}
