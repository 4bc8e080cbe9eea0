package cli

import "github.com/spf13/cobra"

func newFixCommand(*app) *cobra.Command { return &cobra.Command{Use: "fix"} }
