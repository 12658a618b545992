// The tests in this folder keep the pages true.
package docs_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var (
	function    = regexp.MustCompile(`^func (?:\(.*?\) )?(\w+)`)
	citation    = regexp.MustCompile(`// \(([HK]?\d+)\)(?:  (.*))?$`)
	equationRow = regexp.MustCompile(`(?m)^\| \(([HK]?\d+)\) \| (.*?) \| .*$`)
	codeLink    = regexp.MustCompile("\\[`\\w+`\\]\\(.*?\\)")
)

// citations returns, for each equation's number, a link to every line of code
// that cites it, and the formulas that stand there.
func citations(t *testing.T) (links, formulas map[string][]string) {
	links, formulas = map[string][]string{}, map[string][]string{}
	for _, path := range sources(t) {
		name := ""
		for i, line := range strings.Split(read(t, path), "\n") {
			if m := function.FindStringSubmatch(line); m != nil {
				name = m[1]
			}
			if m := citation.FindStringSubmatch(line); m != nil && name != "" {
				links[m[1]] = append(links[m[1]], fmt.Sprintf("[`%s`](%s#L%d)", name, path, i+1))
				formulas[m[1]] = append(formulas[m[1]], m[2])
			}
		}
	}
	return links, formulas
}

func TestEachEquationLinksToTheLinesThatCiteIt(t *testing.T) {
	links, formulas := citations(t)
	pages := read(t, "equations.md") + read(t, "hopfield.md") + read(t, "kohonen.md")
	for _, row := range equationRow.FindAllStringSubmatch(pages, -1) {
		number, formula := row[1], strings.ReplaceAll(row[2], `\|`, "|")
		got, want := slices.Sorted(slices.Values(codeLink.FindAllString(row[0], -1))), slices.Sorted(slices.Values(links[number]))
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("(%s) links to %s, but the code cites it at %s", number, got, want)
		}
		for part := range strings.SplitSeq(formula, ", then ") {
			if !slices.ContainsFunc(formulas[number], func(f string) bool { return strings.Contains(f, part) }) {
				t.Errorf("(%s) reads %q, but the code has %q", number, part, formulas[number])
			}
		}
		delete(links, number)
	}
	if len(links) > 0 {
		t.Errorf("the pages lack equations that the code cites: %v", links)
	}
}

// The page's numbers were computed in NumPy.
func TestTheWorkedExample(t *testing.T) {
	net, err := network.FromThetas(
		matrix.FromRows([]float64{0.1, 0.4, -0.2}, []float64{-0.3, 0.2, 0.6}),
		matrix.FromRows([]float64{0.2, -0.5, 0.8}))
	if err != nil {
		t.Fatal(err)
	}
	x, y := []float64{1, 2}, []float64{1}
	p := net.Forward(x)
	net.Backward(p, y)
	j0, bigDelta := net.Backprop(matrix.FromRows(x), matrix.FromRows(y), 0)
	j, grad := net.Backprop(matrix.FromRows(x), matrix.FromRows(y), 0.1)
	values := map[string][]float64{
		"z⁽²⁾": p.Z[1], "a⁽²⁾": p.A[1], "z⁽³⁾": p.Z[2], "h": p.A[2], "J₀": {j0}, "J": {j},
		"δ⁽³⁾": p.Delta[2], "δ⁽²⁾": p.Delta[1],
		"g′(z⁽²⁾)": {network.SigmoidGradient(p.Z[1][0]), network.SigmoidGradient(p.Z[1][1])},
		"Δ⁽¹⁾":     bigDelta[:6], "Δ⁽²⁾": bigDelta[6:], "∂J/∂Θ⁽¹⁾": grad[:6], "∂J/∂Θ⁽²⁾": grad[6:],
	}

	rows := regexp.MustCompile(`(?m)^\| \d+ \| (\S+) \| (.*) \| (.*) \|$`).FindAllStringSubmatch(read(t, "equations.md"), -1)
	if len(rows) != len(values) {
		t.Errorf("the page has %d steps, want %d", len(rows), len(values))
	}
	plain, results := strings.NewReplacer("−", "-", ",", "", ";", ""), ""
	for _, row := range rows {
		name, working, result := row[1], row[2], row[3]
		if want := fmt.Sprintf("%.4f", values[name]); "["+plain.Replace(result)+"]" != want {
			t.Errorf("the page gives %s = %s, the code %s", name, result, want)
		}
		for _, used := range regexp.MustCompile(`\d\.\d{4}`).FindAllString(working, -1) {
			if !strings.Contains(results, used) {
				t.Errorf("%s uses %s, which no earlier step gave", name, used)
			}
		}
		results += result + " "
	}
}
