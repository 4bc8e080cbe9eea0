package cli

import "github.com/spf13/cobra"

func newNotifyCommand(*app) *cobra.Command { return &cobra.Command{Use: "notify"} }
