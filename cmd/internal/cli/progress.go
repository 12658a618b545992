package cli

import (
	"fmt"
	"time"
)

// Progress shows a long job on standard error: one updating line on a
// terminal, a few plain lines anywhere else.
type Progress struct {
	env   Env
	total int
	lines int       // the number of the next plain line, from 0
	drawn time.Time // when the terminal's line was last drawn
	width int       // of that line
}

const (
	plainLines = 5 // besides the one at the start
	redrawTime = 50 * time.Millisecond
)

// Progress returns the display for a job of at most total steps.
func (env Env) Progress(total int) *Progress { return &Progress{env: env, total: total} }

// Update reports that done steps are over. It calls line only when it has
// something to show.
func (p *Progress) Update(done int, line func() string) {
	if !p.env.Terminal {
		if due := int(plainLines * float64(done) / float64(max(p.total, 1))); due >= p.lines {
			p.lines = due + 1
			fmt.Fprintln(p.env.Stderr, line())
		}
	} else if time.Since(p.drawn) >= redrawTime {
		text := line()
		p.drawn, p.width = time.Now(), max(p.width, len(text))
		fmt.Fprintf(p.env.Stderr, "\r%-*s", p.width, text)
	}
}

// Done wipes the terminal's line, to make room for the result.
func (p *Progress) Done() {
	if p.width > 0 {
		fmt.Fprintf(p.env.Stderr, "\r%*s\r", p.width, "")
	}
}
