package tour

import (
	"fmt"
	"math"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/gradcheck"
)

// A Report prints the tour and counts its checks.
type Report struct {
	env                   cli.Env
	steps, checks, Misses int
}

// An expect is what a value should be, and whether it is.
type expect struct {
	text  string
	met   bool
	known bool // if not, the value is only printed
}

// Heading starts the next step.
func (r *Report) Heading(title string) {
	if r.steps++; r.steps > 1 {
		fmt.Fprintln(r.env.Stdout)
	}
	fmt.Fprintf(r.env.Stdout, "%d. %s\n", r.steps, title)
}

func (r *Report) say(line string) {
	fmt.Fprintln(r.env.Stdout, "   "+cli.Safe(strings.TrimRight(line, " ")))
}

func (r *Report) value(equation int, name, value string, e expect) {
	line := fmt.Sprintf("%-5s%-31s%-10s", fmt.Sprintf("(%d)", equation), name, value)
	if e.known {
		verdict := "ok"
		if r.checks++; !e.met {
			verdict = "MISS"
			r.Misses++
		}
		line += fmt.Sprintf("expected %-12s%s", e.text, verdict)
	}
	r.say(line)
}

// number prints got. If want is known, got must equal it to six decimals.
func (r *Report) number(equation int, name string, got, want float64, known bool) {
	r.value(equation, name, fmt.Sprintf("%.6f", got), expect{fmt.Sprintf("%.6f", want), math.Abs(got-want) <= 0.5e-6, known})
}

// compare prints the relative error between two gradients, which must not exceed limit.
func (r *Report) compare(equation int, name string, a, b []float64, limit float64) {
	gap := gradcheck.Compare(a, b).Error
	r.value(equation, name, fmt.Sprintf("%.1e", gap), expect{fmt.Sprintf("≤ %.0e", limit), gap <= limit, true})
}

func (r *Report) conclude() error {
	if r.Misses > 0 {
		fmt.Fprintf(r.env.Stdout, "\n%d of %d checks missed.\n", r.Misses, r.checks)
		return cli.ErrReported
	}
	fmt.Fprintf(r.env.Stdout, "\nAll %d checks passed. docs/equations.md explains the numbered equations.\n", r.checks)
	return nil
}
