package mat5

import (
	"encoding/json"
	"errors"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// expectedVar is what SciPy, Octave and matdump agree that a variable holds.
type expectedVar struct {
	Name, Class      string
	Dims             []int
	Complex, Logical bool
	Sum              json.RawMessage
	First            []json.RawMessage
}

// TestCorpus reads public files that many programs wrote. They are not ours to
// ship, so they lie beside the repository.
func TestCorpus(t *testing.T) {
	const folder = "../../shared/matfiles/"
	if _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist) {
		t.Skip("no corpus in ../shared/matfiles")
	}
	var corpus map[string]struct {
		Format string
		Vars   []expectedVar
	}
	if err := json.Unmarshal(load(t, folder+"expected.json"), &corpus); err != nil || len(corpus) == 0 {
		t.Fatalf("expected.json lists %d files: %v", len(corpus), err)
	}
	refusals := map[string]string{"v4": "version 4", "v7.3": "version 7.3", "octave-text": "Octave's text", "octave-binary": "Octave's binary"}
	for name, want := range corpus {
		data := load(t, folder+name)
		if testing.Short() && len(data) > 100_000 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			if want.Format != "v5" {
				refused[UnsupportedError](t, data, refusals[want.Format], "save -v7")
				return
			}
			file := parse(t, data)
			if len(file) != len(want.Vars) {
				t.Fatalf("%d variables, want %d", len(file), len(want.Vars))
			}
			for i, v := range file {
				compare(t, v, want.Vars[i])
			}
		})
	}
}

func compare(t *testing.T, v Var, want expectedVar) {
	class := string(v.Class)
	if v.Sparse {
		class = "sparse"
	}
	if v.Name != want.Name || class != want.Class || !slices.Equal(v.Dims, want.Dims) || v.Complex != want.Complex ||
		(v.Sparse && v.Class == Logical) != want.Logical || v.Real() != (want.Sum != nil) {
		t.Fatalf("%q is a %s, want %+v", v.Name, v.Describe(), want)
	}
	textsDecode(t, v.Array)
	if !v.Real() {
		return
	}
	number := func(text string) float64 {
		x, err := strconv.ParseFloat(strings.Trim(text, `"`), 64)
		if err != nil {
			t.Fatal(err)
		}
		return x
	}
	sum, wantSum := 0.0, number(string(want.Sum))
	for x := range v.Stored() {
		if !math.IsNaN(x) {
			sum += x
		}
	}
	if sum != wantSum && !(math.Abs(sum-wantSum) <= 1e-9*(1+math.Abs(wantSum))) {
		t.Errorf("%s: sum %v, want %v", v.Name, sum, wantSum)
	}
	same := func(got string, want json.RawMessage) bool {
		exact := v.Class == Int64 || v.Class == Uint64
		return got == strings.Trim(string(want), `"`) || !exact && number(got) == number(string(want))
	}
	if first := v.First(8); !slices.EqualFunc(first, want.First, same) {
		t.Errorf("%s: begins %s, want %s", v.Name, first, want.First)
	}
}

func textsDecode(t *testing.T, a *Array) {
	if _, err := a.Strings(); a.Class == Char && err != nil {
		t.Error(err)
	}
	for _, cell := range a.Cells {
		textsDecode(t, cell)
	}
}
