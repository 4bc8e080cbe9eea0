package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/signpost/signpost/internal/atomicfile"
	"github.com/signpost/signpost/internal/english"
	"github.com/signpost/signpost/internal/fetch"
	"github.com/signpost/signpost/internal/report"
	"github.com/signpost/signpost/lint"
	"github.com/signpost/signpost/robots"
)

type fixCommand struct {
	*app
	net         *network
	write, diff bool
}

func newFixCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix ROBOTS",
		Short: "Repair the slips in a robots.txt whose meaning is plain",
		Long: `Fix prints a robots.txt with its plain slips repaired: misspelled fields, wrong separators, stray
spaces, notes after a value, fused groups and unencoded paths. Every other line keeps its bytes.
On standard error it lists the repairs, the verdicts that they change, and the faults that are left
for you to decide.

ROBOTS is a file, a site folder, - for standard input, or a URL.`,
		Example: `  signpost fix robots.txt --diff
  signpost fix robots.txt --write
  signpost fix https://example.com > robots.txt`,
		Args: takesArgs(1, 1, "one robots.txt"),
	}
	f := fixCommand{app: a, net: addNetworkFlags(cmd)}
	cmd.Flags().BoolVarP(&f.write, "write", "w", false, "replace the file, in place of printing it")
	cmd.Flags().BoolVarP(&f.diff, "diff", "d", false, "print the repairs as a unified diff")
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args[0]) }
	return cmd
}

func (f *fixCommand) run(ctx context.Context, arg string) error {
	if f.write && (arg == "-" || fetch.IsURL(arg)) {
		return errors.New("--write needs a local file; without it, the repaired text goes to standard output")
	}
	file, err := f.readRobots(ctx, arg, f.net)
	if err = errors.Join(err, file.failure); err != nil {
		return err
	}
	if len(file.data) > lint.MaxRobots {
		return fmt.Errorf("%s is too large to repair: it is over %s, and engines read only the first 500 KiB", file.name, english.Size(lint.MaxRobots))
	}

	fixed, repaired := lint.Fix(file.data)
	if f.write && !bytes.Equal(fixed, file.data) {
		if err := atomicfile.WriteBytes(file.name, fixed); err != nil {
			return err
		}
	}
	switch {
	case f.diff:
		_, err = io.WriteString(f.stdout, udiff.Unified(file.name, file.name, string(file.data), string(fixed)))
	case !f.write:
		_, err = f.stdout.Write(fixed)
	}
	if err != nil {
		return err
	}
	return f.summarize(file, fixed, repaired)
}

func (f *fixCommand) summarize(file robotsFile, fixed []byte, repaired []lint.Finding) error {
	if len(repaired) == 0 {
		fmt.Fprintln(f.stderr, "Nothing to repair.")
	} else {
		f.listFindings("Repaired:", repaired, file.name)
		if err := f.listChanges(robots.Diff(file.parse(), robots.Parse(fixed))); err != nil {
			return err
		}
	}
	var left []lint.Finding
	for _, finding := range lint.Robots(fixed, lint.RobotsOptions{}) {
		if finding.Severity > lint.Note {
			left = append(left, finding)
		}
	}
	if len(left) > 0 {
		f.listFindings("\nLeft for you to decide ('signpost check' says how):", left, file.name)
	}
	return nil
}

func (f *fixCommand) listFindings(title string, findings []lint.Finding, file string) {
	fmt.Fprintln(f.stderr, title)
	for _, finding := range findings {
		finding.File = file
		fmt.Fprintf(f.stderr, "  %s\n", report.Brief(finding))
		if finding.Count > 1 {
			fmt.Fprintf(f.stderr, "  and %s more like it\n", english.Number(finding.Count-1))
		}
	}
}

func (f *fixCommand) listChanges(difference robots.Difference) error {
	if difference.Equivalent() {
		fmt.Fprintln(f.stderr, "\nThe repairs change no verdict.")
		return nil
	}
	fmt.Fprintln(f.stderr, "\nThe repairs change these verdicts:")
	err := report.Changes(f.stderr, difference.Changes, report.TextOptions{Color: colorful(f.stderr)})
	if difference.Partial {
		f.warnf("the comparison was inconclusive, so there may be more changes than these")
	}
	return err
}
