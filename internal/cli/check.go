package cli

import "github.com/spf13/cobra"

func newCheckCommand(*app) *cobra.Command { return &cobra.Command{Use: "check"} }
