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

	signals   chan os.Signal                     // nil unless Main is running
	writing   sync.Mutex                         // held while a temporary file exists
	cancelJob atomic.Pointer[context.CancelFunc] // set while an Interruptible job runs
)

// handleSignals lets a signal cancel the Interruptible job, if there is one. Otherwise
// the signal ends the program, as soon as no file is half written.
func handleSignals() {
	signal.Notify(make(chan os.Signal, 1), sigpipe) // so a closed pipe only makes a write fail
	signals = make(chan os.Signal, 1)
	signal.Notify(signals, endings...)
	go func() {
		s := <-signals
		if cancel := cancelJob.Load(); cancel != nil {
			(*cancel)()
			// Wait for another signal, but not the copy that tools such as timeout send at once.
			for first := time.Now(); time.Since(first) < time.Second; {
				s = <-signals
			}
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
func (env Env) Interruptible() (_ Env, restore func()) {
	ctx, cancel := context.WithCancel(env.Context)
	env.Context = ctx
	cancelJob.Store(&cancel)
	if signals != nil {
		signal.Notify(signals, os.Interrupt) // a script's background jobs start with it ignored
	}
	return env, func() { cancelJob.Store(nil) }
}
