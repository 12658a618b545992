package grader

// Running the learner's code, which may panic or never end.

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"time"
)

// Each error is printed after the name of a part, and finishes that sentence.
var (
	// ErrUnwritten is what a function panics with until the learner writes it.
	ErrUnwritten = errors.New("is not written yet")

	errWrong   = errors.New("is wrong")
	errWaiting = errors.New("calls a function that is not written yet")
	errEndless = errors.New("does not finish: look for a loop that never ends, or a function that calls itself")
)

// A right part needs microseconds and kilobytes.
const (
	mostTime   = 3 * time.Second
	mostMemory = 100 << 20
)

// recovering calls f, and turns a panic into an error with the learner's line.
func (s Solution) recovering(f func() error) (err error) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		switch line, depth := s.lineIn(debug.Stack()); {
		case cause == ErrUnwritten && depth > 1:
			err = fmt.Errorf("%w:%s", errWaiting, line)
		case cause == ErrUnwritten:
			err = fmt.Errorf("%w. Put its equation in the place of this line:%s", ErrUnwritten, line)
		default:
			err = fmt.Errorf("stopped with %q:%s", strings.TrimPrefix(fmt.Sprint(cause), "runtime error: "), line)
		}
	}()
	return f()
}

// watching calls f as recovering does, but gives up if f takes too much time or
// memory. Go cannot stop f, so the program must then end soon, before an endless
// recursion overflows the stack.
func (s Solution) watching(f func() error) error {
	inUse := func() int64 {
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc + stats.StackInuse)
	}
	const tick = 10 * time.Millisecond
	done, before := make(chan error, 1), inUse()
	go func() { done <- s.recovering(f) }()
	for waited := time.Duration(0); waited < mostTime && inUse()-before < mostMemory; waited += tick {
		select {
		case err := <-done:
			return err
		case <-time.After(tick):
		}
	}
	stacks := make([]byte, 1<<16)
	line, _ := s.lineIn(stacks[:runtime.Stack(stacks, true)])
	return fmt.Errorf("%w. It was at%s", errEndless, line)
}

// lineIn returns the innermost of the learner's lines in a stack trace, ready to
// print, and how many of their calls the trace holds.
func (s Solution) lineIn(stack []byte) (line string, depth int) {
	calls := regexp.MustCompile(`\t(.*/`+regexp.QuoteMeta(s.File)+`):(\d+)`).FindAllSubmatch(stack, -1)
	if calls == nil {
		return "", 0
	}
	number, _ := strconv.Atoi(string(calls[0][2]))
	line = fmt.Sprintf("\n  %s:%d", s.File, number)
	source, _ := os.ReadFile(string(calls[0][1])) // without it, the number will do
	if lines := strings.Split(string(source), "\n"); number < len(lines) {
		line += ":  " + strings.TrimSpace(lines[number-1])
	}
	return line, len(calls)
}
