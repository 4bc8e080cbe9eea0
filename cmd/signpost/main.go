// Signpost writes a site's robots.txt and sitemaps, and says what search engines will do with them.
package main

import (
	"os"
	_ "time/tzdata" // Windows and bare containers have no zones for the timezone setting

	"github.com/signpost/signpost/internal/cli"
)

func main() { os.Exit(cli.Main()) }
