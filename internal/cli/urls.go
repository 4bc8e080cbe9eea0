package cli

import "github.com/spf13/cobra"

func newURLsCommand(*app) *cobra.Command { return &cobra.Command{Use: "urls"} }
