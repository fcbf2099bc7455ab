// Command nestql runs Spark SQL on nested files.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"github.com/nestql/nestql/engine"
	"github.com/nestql/nestql/internal/process"
	_ "github.com/nestql/nestql/internal/process/early" // for its initializer
	"github.com/nestql/nestql/repl"
)

const description = `Run Spark SQL on nested Parquet, JSON and CSV files.

Each data path becomes a view named after it, and a .sql path is run. With no SQL given, nestql
starts a prompt on a terminal, and otherwise runs the script on its standard input.

Examples:

  nestql events/
  nestql orders.parquet -e "SELECT buyer.name, size(items) FROM orders LIMIT 5"
  nestql -d day=2025-03-01 -f job.sql --format csv > report.csv
  cat events.jsonl | nestql -e "SUMMARIZE '-'"`

type flags struct {
	Paths   []string      `arg:"" optional:"" name:"path" help:"A file, folder or glob to query, - for standard input, or a .sql script."`
	Execute process.Texts `short:"e" placeholder:"SQL" help:"Run these statements. Also -c."`
	Command process.Texts `short:"c" hidden:""`
	File    []string      `short:"f" sep:"none" placeholder:"FILE" help:"Run this script."`
	Init    []string      `short:"i" sep:"none" placeholder:"FILE" help:"Run this script first."`

	Define map[string]string `short:"d" aliases:"hivevar" mapsep:"none" placeholder:"K=V" help:"Give a variable a value, to be put in place of its name in the SQL. Also --hivevar."`
	Conf   map[string]string `aliases:"hiveconf" mapsep:"none" placeholder:"K=V" help:"Change a setting, as SET does."`

	Format string `placeholder:"FORMAT" help:"How to print results: ${formats}. The default is table."`
	Silent bool   `short:"S" help:"Print as spark-sql does: the same as --format spark."`

	Threads     uint         `placeholder:"N" help:"Use this many cores. The default is all."`
	MemoryLimit process.Size `placeholder:"SIZE" help:"Spill to disk past this much memory, such as 2GB. The default is 75% of the machine's."`
	TempDir     string       `placeholder:"DIR" help:"Spill to this folder. The default is the system's."`
	Warehouse   string       `placeholder:"DIR" help:"Keep tables in this folder. The default is ./spark-warehouse."`

	Remote string `placeholder:"URL" help:"Run on Spark through Spark Connect, as in sc://host:15002."`

	Timing          bool             `help:"Show how long each statement takes."`
	ContinueOnError bool             `help:"Go on after a statement fails. The exit status is still 1."`
	Completion      string           `placeholder:"SHELL" help:"Print the completion script for bash, zsh or fish."`
	Version         kong.VersionFlag `help:"Print the version."`
}

// The exit statuses, besides those of signals.
const (
	succeeded = 0
	failed    = 1
	misused   = 2
)

func main() { os.Exit(run()) }

func run() int {
	var f flags
	parser := kong.Must(&f, kong.Name("nestql"), kong.Description(description),
		kong.Vars{"version": "nestql " + process.Version(), "formats": strings.Join(repl.Formats(), ", ")})
	if _, err := parser.Parse(os.Args[1:]); err != nil {
		return misuse(err)
	}
	if f.Completion != "" {
		if err := process.WriteCompletion(os.Stdout, f.Completion, parser.Model.Flags, repl.Formats()); err != nil {
			return misuse(err)
		}
		return succeeded
	}
	shell, err := repl.New(f.options())
	if err != nil {
		return misuse(err)
	}
	process.TuneCollector(shell.Session().MemoryLimit())
	signals := process.CatchSignals()
	err = errors.Join(f.start(signals, shell), shell.Close())
	switch {
	case signals.Status() != 0:
		return signals.Status()
	case errors.Is(err, syscall.EPIPE) && !shell.Failed():
		return process.StatusOf(syscall.SIGPIPE)
	case shell.Failed():
		return failed
	}
	return succeeded
}

func isScript(path string) bool { return strings.HasSuffix(strings.ToLower(path), ".sql") }

func onTerminal() bool { return term.IsTerminal(int(os.Stdin.Fd())) }

func misuse(err error) int {
	fmt.Fprintf(os.Stderr, "nestql: %v\nRun nestql --help for the flags.\n", err)
	return misused
}

func (f *flags) options() repl.Options {
	if f.Silent && f.Format == "" {
		f.Format = "spark"
	}
	var stdin io.Reader
	hasScript := len(f.Execute)+len(f.Command)+len(f.File) > 0 || slices.ContainsFunc(f.Paths, isScript)
	if hasScript && !onTerminal() { // otherwise it is the script, or the keys at the prompt
		stdin = os.Stdin
	}
	return repl.Options{
		Engine: engine.Options{
			Threads: int(f.Threads), MemoryLimit: int64(f.MemoryLimit), TempDir: f.TempDir,
			Warehouse: f.Warehouse, Remote: f.Remote, Settings: f.Conf, Stdin: stdin,
		},
		Format: f.Format, Variables: f.Define, Timing: f.Timing, ContinueOnError: f.ContinueOnError,
		Stdout: os.Stdout, Stderr: os.Stderr,
	}
}

// start opens the data, and runs the scripts or else the prompt. The shell prints any error.
func (f *flags) start(signals *process.Signals, shell *repl.Shell) error {
	ctx, texts := signals.Context(), append(f.Execute, f.Command...)
	var data []string
	for _, path := range f.Paths {
		if isScript(path) {
			f.File = append(f.File, path)
		} else {
			data = append(data, path)
		}
	}
	runText := func(ctx context.Context, sql string) error { return shell.Run(ctx, strings.NewReader(sql)) }
	for _, step := range []struct {
		do   func(context.Context, string) error
		each []string
	}{{shell.Open, data}, {shell.RunFile, f.Init}, {shell.RunFile, f.File}, {runText, texts}} {
		for _, argument := range step.each {
			if err := step.do(ctx, argument); err != nil {
				return err
			}
		}
	}
	if len(f.File)+len(texts) > 0 {
		return nil
	}
	if !onTerminal() {
		return shell.Run(ctx, os.Stdin)
	}
	signals.LeaveInterrupts()
	return shell.Interact(ctx)
}
