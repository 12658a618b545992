package tour

import (
	"fmt"
	"math"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/gradcheck"
)

// A report prints the tour and counts its verdicts.
type report struct {
	env                   cli.Env
	steps, checks, misses int
}

// An expect is what a value should be, and whether it is.
// The zero value expects nothing.
type expect struct {
	text string
	met  bool
}

// when returns e if the right value is known, and otherwise expects nothing.
func (e expect) when(known bool) expect {
	if !known {
		return expect{}
	}
	return e
}

func (r *report) heading(title string) {
	if r.steps++; r.steps > 1 {
		fmt.Fprintln(r.env.Stdout)
	}
	fmt.Fprintf(r.env.Stdout, "%d. %s\n", r.steps, title)
}

func (r *report) say(line string) {
	fmt.Fprintln(r.env.Stdout, "   "+cli.Safe(strings.TrimRight(line, " ")))
}

func (r *report) value(equation int, name, value string, e expect) {
	line := fmt.Sprintf("%-5s%-31s%-10s", fmt.Sprintf("(%d)", equation), name, value)
	if e.text != "" {
		verdict := "ok"
		if r.checks++; !e.met {
			verdict = "MISS"
			r.misses++
		}
		line += fmt.Sprintf("expected %-12s%s", e.text, verdict)
	}
	r.say(line)
}

// number prints got. If want is known, got must equal it to six decimals.
func (r *report) number(equation int, name string, got, want float64, known bool) {
	e := expect{fmt.Sprintf("%.6f", want), math.Abs(got-want) <= 0.5e-6}
	r.value(equation, name, fmt.Sprintf("%.6f", got), e.when(known))
}

// compare prints the relative error between two gradients, which must not pass limit.
func (r *report) compare(equation int, name string, a, b []float64, limit float64) {
	gap := gradcheck.Compare(a, b).Error
	r.value(equation, name, fmt.Sprintf("%.1e", gap), expect{fmt.Sprintf("≤ %.0e", limit), gap <= limit})
}

func (r *report) conclude() error {
	if r.misses > 0 {
		fmt.Fprintf(r.env.Stdout, "\n%d of %d checks missed.\n", r.misses, r.checks)
		return cli.ErrReported
	}
	fmt.Fprintf(r.env.Stdout, "\nAll %d checks passed. docs/equations.md explains the numbered equations.\n", r.checks)
	return nil
}
