// Signpost writes a site's robots.txt and sitemaps, and says what search engines will do with them.
package main

import (
	"os"

	"github.com/signpost/signpost/internal/cli"
)

func main() { os.Exit(cli.Main()) }
