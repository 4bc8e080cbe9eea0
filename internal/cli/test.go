package cli

import "github.com/spf13/cobra"

func newTestCommand(*app) *cobra.Command { return &cobra.Command{Use: "test"} }
