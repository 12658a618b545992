// The tests in this folder keep the pages true.
package docs_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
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
	citation    = regexp.MustCompile(`(?m)// \(([HK]?\d+)\)(?:  (.*))?$`)
	equationRow = regexp.MustCompile(`(?m)^\| \(([HK]?\d+)\) \| (.*?) \| .*$`)
	codeLink    = regexp.MustCompile("\\[`(\\w+)`\\]\\((.*?)\\)")
)

// cited returns the formulas that stand beside an equation's number in the
// named function. A citation that gives only the number yields "".
func cited(t *testing.T, path, function, number string) (formulas []string) {
	t.Helper()
	source := read(t, path)
	file, err := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for _, declaration := range file.Decls {
		if f, ok := declaration.(*ast.FuncDecl); ok && f.Name.Name == function {
			for _, m := range citation.FindAllStringSubmatch(source[f.Pos()-file.FileStart:f.End()-file.FileStart], -1) {
				if m[1] == number {
					formulas = append(formulas, m[2])
				}
			}
		}
	}
	return formulas
}

// equations returns each row of the pages' tables of equations, as the whole
// row, the equation's number and its formula.
func equations(t *testing.T) (rows [][]string) {
	for _, page := range files(t, ".md") {
		if path.Dir(page) == "../docs" {
			rows = append(rows, equationRow.FindAllStringSubmatch(read(t, page), -1)...)
		}
	}
	return rows
}

func TestEachEquationLinksToFunctionsThatCiteIt(t *testing.T) {
	for _, row := range equations(t) {
		number, formula := row[1], strings.ReplaceAll(row[2], `\|`, "|")
		var inCode []string
		for _, link := range codeLink.FindAllStringSubmatch(row[0], -1) {
			formulas := cited(t, link[2], link[1], number)
			if len(formulas) == 0 {
				t.Errorf("(%s) links to %s, but no such function has the comment // (%[1]s)", number, link[0])
			}
			inCode = append(inCode, formulas...)
		}
		for part := range strings.SplitSeq(formula, ", then ") {
			if !slices.ContainsFunc(inCode, func(f string) bool { return strings.Contains(f, part) }) {
				t.Errorf("(%s) reads %q, but the functions that it links to have %q", number, part, inCode)
			}
		}
	}
}

func TestEachEquationThatTheCodeCitesIsOnAPage(t *testing.T) {
	rows := equations(t)
	for _, name := range sources(t) {
		for _, m := range citation.FindAllStringSubmatch(read(t, name), -1) {
			if !slices.ContainsFunc(rows, func(row []string) bool { return row[1] == m[1] }) {
				t.Errorf("%s cites (%s), which no page gives", name, m[1])
			}
		}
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
	net.Descend(grad, 0.5)
	values := map[string][]float64{
		"z⁽²⁾": p.Z[1], "a⁽²⁾": p.A[1], "z⁽³⁾": p.Z[2], "h": p.A[2], "J₀": {j0}, "J": {j},
		"δ⁽³⁾": p.Delta[2], "δ⁽²⁾": p.Delta[1],
		"g′(z⁽²⁾)": {network.SigmoidGradient(p.Z[1][0]), network.SigmoidGradient(p.Z[1][1])},
		"Δ⁽¹⁾":     bigDelta[:6], "Δ⁽²⁾": bigDelta[6:], "∂J/∂Θ⁽¹⁾": grad[:6], "∂J/∂Θ⁽²⁾": grad[6:],
		"new Θ⁽¹⁾": net.Weights[:6], "new Θ⁽²⁾": net.Weights[6:],
		"new h": net.Forward(x).A[2], "new J": {net.Cost(matrix.FromRows(x), matrix.FromRows(y), 0.1)},
	}

	rows := regexp.MustCompile(`(?m)^\| \d+ \| (.*) \| (.*) \| (.*) \|$`).FindAllStringSubmatch(read(t, "equations.md"), -1)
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
