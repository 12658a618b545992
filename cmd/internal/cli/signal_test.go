//go:build unix

package cli

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// programs are run as processes of their own. Each prints a line when it is
// ready for a signal, and some then wait for their standard input to close.
var programs = map[string]Command{
	"slow writer": func(env Env, _ []string) error {
		err := save(func(w io.Writer) error {
			io.WriteString(w, "note")
			fmt.Fprintln(env.Stdout, "writing")
			_, err := io.Copy(w, os.Stdin)
			return err
		})
		time.Sleep(time.Minute)
		return err
	},
	"trainer": func(env Env, _ []string) error {
		env, restore := env.Interruptible()
		defer restore()
		fmt.Fprintln(env.Stdout, "training")
		<-env.Context.Done()
		fmt.Fprintln(env.Stdout, "cancelled")
		io.Copy(io.Discard, os.Stdin)
		return save(producing("note", nil))
	},
	"finished trainer": func(env Env, _ []string) error {
		_, restore := env.Interruptible()
		restore()
		fmt.Fprintln(env.Stdout, "finished")
		time.Sleep(time.Minute)
		return nil
	},
	"talker": func(env Env, _ []string) error {
		env.Remark("remark")
		if _, err := fmt.Fprintln(env.Stdout, "result"); err != nil {
			return err
		}
		return save(producing("note", nil))
	},
}

func save(write func(io.Writer) error) error {
	o, err := NewOutput("f", note)
	if err != nil {
		return err
	}
	return o.Write(write)
}

func TestMain(m *testing.M) {
	if program, ok := programs[os.Getenv("CLI_TEST_PROGRAM")]; ok {
		Main("demo", program)
	}
	m.Run()
}

// command prepares a program to run in an empty folder, which becomes the current one.
func command(t *testing.T, program string) *exec.Cmd {
	if testing.Short() {
		t.Skip("starts processes")
	}
	self, err := os.Executable()
	check(t, err)
	t.Chdir(t.TempDir())
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Env = append(os.Environ(), "CLI_TEST_PROGRAM="+program)
	return cmd
}

type process struct {
	*exec.Cmd
	stdin  io.Closer
	stdout *bufio.Scanner
}

// start runs a program until it is ready for a signal.
func start(t *testing.T, program string) process {
	cmd := command(t, program)
	stdin, errIn := cmd.StdinPipe()
	stdout, errOut := cmd.StdoutPipe()
	check(t, errIn, errOut, cmd.Start())
	p := process{cmd, stdin, bufio.NewScanner(stdout)}
	p.stdout.Scan()
	return p
}

// wantEnd waits for p to end by the signal s.
func (p process) wantEnd(t *testing.T, s os.Signal) {
	t.Helper()
	if err := p.Wait(); p.ProcessState.Sys().(syscall.WaitStatus).Signal() != s {
		t.Errorf("ended with %v, want %v", err, s)
	}
}

func TestASignalWaitsForTheFileBeingWritten(t *testing.T) {
	for _, s := range endings {
		p := start(t, "slow writer")
		for range 2 {
			check(t, p.Process.Signal(s))
			time.Sleep(20 * time.Millisecond)
		}
		p.stdin.Close()
		p.wantEnd(t, s)
		wantFiles(t, map[string]string{"f": "note"})
	}
}

func TestASignalCancelsAnInterruptibleJobWhichThenSaves(t *testing.T) {
	for _, s := range append([]os.Signal{os.Interrupt, syscall.SIGTERM}, endings...) {
		p := start(t, "trainer")
		check(t, p.Process.Signal(s))
		p.stdout.Scan()
		check(t, p.Process.Signal(s), p.stdin.Close(), p.Wait())
		wantFiles(t, map[string]string{"f": "note"})
	}
}

func TestALaterSignalEndsAJobThatDoesNotStop(t *testing.T) {
	p := start(t, "trainer")
	go func() {
		for p.Process.Signal(syscall.SIGTERM) == nil {
			time.Sleep(100 * time.Millisecond)
		}
	}()
	p.wantEnd(t, syscall.SIGTERM)
	wantFiles(t, nil)
}

func TestASignalEndsTheProgramOnceTheJobIsOver(t *testing.T) {
	p := start(t, "finished trainer")
	check(t, p.Process.Signal(syscall.SIGTERM))
	p.wantEnd(t, syscall.SIGTERM)
}

func TestAClosedPipeLosesNoFileAndIsNoError(t *testing.T) {
	reader, closed, err := os.Pipe()
	check(t, err, reader.Close())
	defer closed.Close()
	var stderr strings.Builder
	for _, errorsGoTo := range []io.Writer{&stderr, closed} {
		cmd := command(t, "talker")
		cmd.Stdout, cmd.Stderr = closed, errorsGoTo
		check(t, cmd.Run())
		wantFiles(t, map[string]string{"f": "note"})
	}
	if stderr.String() != "remark\n" {
		t.Errorf("standard error has %q", &stderr)
	}
}
