package cli

import "github.com/spf13/cobra"

func newVersionCommand(*app) *cobra.Command { return &cobra.Command{Use: "version"} }

func version() string { return "unreleased" }
