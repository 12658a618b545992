package cli

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// WebAssembly has no signals: syscall lacks these two names, and signal.Ignored panics.
const (
	hasSignals      = runtime.GOARCH != "wasm"
	sighup, sigpipe = syscall.Signal(1), syscall.Signal(13)
)

var (
	// endings are the signals that end a program, apart from any that it was
	// told to ignore, as by nohup.
	endings = slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGTERM, sighup}, func(s os.Signal) bool {
		return hasSignals && signal.Ignored(s)
	})

	writing       sync.Mutex   // held while a temporary file exists
	interruptible atomic.Int32 // counts the jobs that a signal cancels
)

// handleSignals makes a signal wait for any file that is being written before
// it ends the program. A write to a closed pipe fails, and ends nothing.
func handleSignals() {
	signal.Notify(make(chan os.Signal, 1), sigpipe)
	received := make(chan os.Signal, 1)
	signal.Notify(received, endings...)
	go func() {
		s := <-received
		for interruptible.Load() > 0 {
			s = <-received
		}
		writing.Lock()
		// A shell stops its script only if the signal itself ends the program.
		signal.Reset(s)
		if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
			time.Sleep(time.Second)
		}
		os.Exit(128 + int(s.(syscall.Signal)))
	}()
}

// Interruptible returns an Env whose Context is cancelled by Ctrl-C, SIGTERM or
// SIGHUP, so that a long job can stop and save its work. Call restore after saving.
//
// Another signal ends the program, unless it follows within a second, since
// tools such as timeout send theirs twice.
func (env Env) Interruptible() (_ Env, restore func()) {
	ctx, stop := signal.NotifyContext(env.Context, append([]os.Signal{os.Interrupt}, endings...)...)
	interruptible.Add(1)
	notCancelled := context.AfterFunc(ctx, func() {
		time.Sleep(time.Second)
		interruptible.Add(-1)
	})
	env.Context = ctx
	return env, func() {
		if notCancelled() {
			interruptible.Add(-1)
		}
		stop()
	}
}
