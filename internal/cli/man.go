package cli

import "github.com/spf13/cobra"

func newManCommand(*app) *cobra.Command { return &cobra.Command{Use: "man"} }
