//go:build linux

package limits

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
)

var (
	full   = flag.Bool("full", false, "use the full sizes, and log time and peak RSS")
	binary = flag.String("nestql", "", "the command to test, in place of one built from this tree")
)

func TestMain(m *testing.M) {
	if flag.Parse(); *binary == "" {
		folder, err := os.MkdirTemp("", "limits")
		if err != nil {
			log.Fatal(err)
		}
		defer func() { _ = os.RemoveAll(folder) }()
		*binary = filepath.Join(folder, "nestql")
		if out, err := exec.Command("go", "build", "-o", *binary, "..").CombinedOutput(); err != nil {
			log.Panicf("%v\n%s", err, out)
		}
	}
	m.Run()
}

// sized picks a size for this run.
func sized(quick, whole int) int {
	if *full {
		return whole
	}
	return quick
}

// each runs a subtest. Quick ones run side by side; full ones run alone, for the sake of their figures.
func each(t *testing.T, name string, test func(t *testing.T)) {
	t.Run(name, func(t *testing.T) {
		if !*full {
			t.Parallel()
		}
		test(t)
	})
}

// command is one run of a script, in a folder of its own.
type command struct {
	*exec.Cmd
	t              *testing.T
	temp           string // its --temp-dir
	limit          int    // its --memory-limit, in MB
	stdout, stderr strings.Builder
	started        time.Time
}

// hang is how long a command may take before it is taken to have hung.
const hang = 3 * time.Minute

// dependOnSources looks at the command's source files, so that go test drops its cached result when one changes.
// It notes only what a running test looks at, and so misses the build.
var dependOnSources = sync.OnceValue(func() error {
	return filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case slices.Contains([]string{".go", ".s", ".mod"}, filepath.Ext(path)):
			_, err = os.Stat(path)
		}
		return err
	})
})

func nestql(t *testing.T, limit int, sql string) *command {
	check(t, dependOnSources())
	ctx, cancel := context.WithTimeout(t.Context(), hang)
	t.Cleanup(cancel)
	c := &command{t: t, temp: t.TempDir(), limit: limit}
	c.Cmd = exec.CommandContext(ctx, *binary, "-S", "--threads=2", fmt.Sprintf("--memory-limit=%dMB", limit), "--temp-dir="+c.temp)
	c.Dir, c.Stdin, c.Stdout, c.Stderr = t.TempDir(), strings.NewReader(sql), &c.stdout, &c.stderr
	return c
}

// under has the shell's ulimit set a limit first.
func (c *command) under(ulimit string) *command {
	c.Path, c.Args = "/bin/sh", append([]string{"sh", "-c", "ulimit " + ulimit + ` && exec "$@"`, "sh"}, c.Args...)
	return c
}

// text is a string and how many times to write it. A large file is never held whole, since Linux counts
// this process's peak RSS in that of its children.
type text struct {
	string
	times int
}

// with writes a file into the command's folder.
func (c *command) with(name string, texts ...text) *command {
	path := filepath.Join(c.Dir, name)
	check(c.t, os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.Create(path)
	check(c.t, err)
	out := bufio.NewWriter(file)
	for _, text := range texts {
		for range text.times {
			_, _ = out.WriteString(text.string) // Flush reports it
		}
	}
	check(c.t, out.Flush())
	check(c.t, file.Close())
	return c
}

func (c *command) start() *command {
	c.started = time.Now()
	check(c.t, c.Start())
	return c
}

// ends waits for an exit status, and checks what holds however a command ends.
func (c *command) ends(status int) {
	c.t.Helper()
	_ = c.Wait() // the status tells
	state := c.ProcessState
	peak := int(state.SysUsage().(*syscall.Rusage).Maxrss >> 10)
	if *full {
		c.t.Logf("CPU %.2f s, wall %.2f s, peak RSS %d MB", (state.UserTime() + state.SystemTime()).Seconds(), time.Since(c.started).Seconds(), peak)
	}
	if state.ExitCode() != status {
		c.t.Fatalf("%v, want exit status %d\n%.1500s", state, status, &c.stderr)
	}
	if most := 2*c.limit + 100; peak > most {
		c.t.Errorf("peak RSS is %d MB, want at most %d MB", peak, most)
	}
	c.leavesNoFile()
}

func (c *command) leavesNoFile() {
	c.t.Helper()
	if left, err := os.ReadDir(c.temp); err != nil || len(left) > 0 {
		c.t.Errorf("the temporary folder holds %v (%v)", left, err)
	}
}

// prints runs the command, and wants these values in its output.
func (c *command) prints(values ...any) {
	c.t.Helper()
	c.start().ends(0)
	got, want := strings.Join(strings.Fields(c.stdout.String()), " "), strings.TrimSpace(fmt.Sprintln(values...))
	if got != want {
		c.t.Errorf("got %.300s, want %.300s", got, want)
	}
}

// refuses runs the command, and wants a short error of a class that mentions some things.
func (c *command) refuses(class string, mentions ...string) {
	c.t.Helper()
	c.start().ends(1)
	message := c.stderr.String()
	for _, want := range append(mentions, "["+class) {
		if !strings.Contains(message, want) || len(message) > 1000 {
			c.t.Fatalf("want a short error with %q, got %d bytes: %.1000s", want, len(message), message)
		}
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// series returns format for each number below n, with separator between them.
func series(n int, format, separator string) string {
	var all strings.Builder
	for i := range n {
		fmt.Fprintf(&all, format+separator, i)
	}
	return strings.TrimSuffix(all.String(), separator)
}

// nested returns core within n pairs of before and after.
func nested(n int, before, core, after string) string {
	return strings.Repeat(before, n) + core + strings.Repeat(after, n)
}

// below returns the sum of the numbers below n.
func below(n int) int { return n * (n - 1) / 2 }
