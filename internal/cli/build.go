package cli

import "github.com/spf13/cobra"

func newBuildCommand(*app) *cobra.Command { return &cobra.Command{Use: "build"} }
