package verify

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/network"
)

// wanted says, for each change made to the NumPy program that wrote
// planted.json, what the hint must say.
var wanted = map[string]string{
	"no bias":                "the bias unit is missing:",
	"bias unit 0":            "the bias unit is missing:",
	"no bias, first columns": "the bias unit is missing:",
	"bias last":              "the bias unit is placed last:",
	"bias last, a(1-a)":      "the bias unit is placed last:",
	"bias last throughout":   "the bias unit is placed last:",
	"reshaped by columns":    "reshaped by columns",
	"reshaped by rows":       "reshaped by rows",

	"no bias, first columns, no 1 in Delta": "the bias unit is missing:",
	"no bias anywhere":                      "the bias unit is missing:",
	"bias last, Theta[:,:-1]":               "the bias unit is placed last:",
	"bias last, forward only":               "the bias unit is placed last:",

	"no offset":  "a[j] is multiplied by column j of Θ",
	"no sigmoid": "the sigmoid is left out",
	"1/(1-exp)":  "1 − e⁻ᶻ for 1 + e⁻ᶻ",
	"1/1+exp":    "lacks the parentheses",
	"exp(z)":     "eᶻ for e⁻ᶻ",

	"y+1":             "one too high",
	"(y+1)%K":         "one too high",
	"y-1":             "one too low",
	"(y-1)%K":         "one too low",
	"y+1 in J":        "in J only, equation (5): labels are off by one",
	"(y-1)%K in grad": "in grad only, equation (5): labels are off by one",

	"+(1-y)":          "the sign of the term",
	"J: last example": "the cost holds the last example only",
	"J: /2m":          "divided by 2m",
	"J: 1//m":         "the cost's sum is 0",
	"J: zero":         "the cost's sum is 0",
	"J: no square":    "not their squares",
	"log10":           "log₁₀ for ln",
	"log2":            "log₂ for ln",
	"one term":        "lacks the term",
	"squared cost":    "cross-entropy (6) and squared error (19)",
	"-J0":             "sign of the cost",
	"J: no /m":        "1/m is missing from the cost",
	"J*m":             "1/m is missing from the cost, and from its penalty",
	"J: mean":         "not by mK",
	"J: all of Theta": "biases are penalised in the cost",
	"J: no penalty":   "the penalty is missing from the cost",
	"J: Theta[:,:-1]": "the cost's penalty drops the wrong column",
	"J: Theta[1:]":    "the cost's penalty leaves out the first row",
	"J: lambda/m":     "λ/m for λ/2m",
	"J: lambda/2*m":   "λ/2*m for",
	"J: lambda/2":     "1/m is missing from the cost's penalty",

	"eps 1e-5":  "a small number inside each ln",
	"eps 1e-6":  "a small number inside each ln",
	"eps 1e-7":  "a small number inside each ln",
	"eps 1e-8":  "a small number inside each ln",
	"eps 1e-9":  "a small number inside each ln",
	"eps 1e-10": "a small number inside each ln",

	"delta[:,0]=0":            "the first hidden unit's δ is set to 0",
	"-delta2":                 "the sign of the hidden δ",
	"Y-h":                     "the sign of δ",
	"(h-Y)*g'(z)":             "an extra g′:",
	"(h-Y)*g'(h)":             "applied to a",
	"g'(a)":                   "g′ is applied to a, not z",
	"no g'":                   "g′ is left out",
	"z(1-z)":                  "g′ is z(1 − z)",
	"g for g'":                "g is used for g′",
	"Theta[:,:-1]":            "the wrong column of Θ is dropped",
	"delta[:,:-1], a(1-a)":    "the wrong column of Θ is dropped",
	"delta[:,:-1], g'([1 z])": "the wrong column of Θ is dropped",

	"Delta: [a 1]":              "placed last in Δ",
	"Delta: [a 0]":              "one place too far left",
	"Delta: no offset":          "a[j] is added to column j",
	"grad: /m in the loop":      "divided by m inside the loop",
	"grad: all in the loop":     "and the penalty is added, inside the loop",
	"grad: zeros":               "all zeros",
	"grad: 1//m":                "holds only the penalty",
	"grad: -lambda/m":           "subtracted, not added",
	"grad: lambda/m*grad":       "λ/m times the gradient",
	"grad: bias column of ones": "1s in its bias column",
	"-grad":                     "the sign of the whole gradient",
	"grad: 2 lambda/m":          "2λ/m for λ/m",
	"grad: lambda/m/m":          "divided by m twice",
	"Delta =":                   "the last example only",
	"Delta[:,0]=0":              "missing from Δ",
	"grad: no /m":               "1/m is missing from the gradient",
	"grad*m":                    "1/m is missing from the gradient, and from its penalty",
	"grad: lambda/2m":           "λ/2m for λ/m",
	"grad: lambda":              "1/m is missing from the gradient's penalty",
	"grad: all of Theta":        "biases are penalised in the gradient",
	"grad: no penalty":          "the penalty is missing from the gradient",
	"grad: Theta[:,:-1]":        "the gradient's penalty drops the wrong column",
	"grad: Theta[1:]":           "the gradient's penalty leaves out the first row",
}

// special holds the cases that do not get one name for each change.
var special = map[string][]string{
	"example: Theta1_grad*1.37":                   nil,
	"example: J: all of Theta & Theta1_grad*1.37": nil,
	"squared: squared cost":                       {"g′ is left out of the output layer's δ"},
	"squared: squared cost & (h-Y)*g'(h)":         {"applied to a, not z, in the output layer"},
	"squared: (h-Y)*g'(z)":                        {"cross-entropy (6) and squared error (19)"},
}

// planted returns the reports on the files in planted.json, which hold only J
// and grad. A key reads "network: change & change @layer".
func planted(t *testing.T, use func(key string) bool) map[string]Report {
	t.Helper()
	var all struct {
		Inputs, Values map[string]map[string]json.RawMessage
	}
	data, err := os.ReadFile(fixtures + "planted.json")
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil {
		t.Fatal(err)
	}
	reports, path := map[string]Report{}, filepath.Join(t.TempDir(), "planted.json")
	for key, values := range all.Values {
		if !use(key) {
			continue
		}
		net, _, _ := strings.Cut(key, ": ")
		maps.Copy(values, all.Inputs[net])
		data, _ := json.Marshal(values) // it was JSON a moment ago
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		file, err := trace.Read(path)
		if err == nil {
			reports[key], err = Check(file)
		}
		if err != nil {
			t.Fatal(key, err)
		}
	}
	return reports
}

func TestMistakesPlantedInNumPyAreNamedFromJAndGrad(t *testing.T) {
	seen, shown := map[string]bool{}, map[mistake]bool{}
	for key, r := range planted(t, func(string) bool { return true }) {
		_, changes, _ := strings.Cut(key, ": ")
		changes, theta, inOne := strings.Cut(changes, " @Theta")
		want, isSpecial := special[key]
		for change := range strings.SplitSeq(changes, " & ") {
			if seen[change] = true; !isSpecial {
				want = append(want, wanted[change])
			}
		}
		var got []string
		if r.found != nil {
			first, _, _ := strings.Cut(r.Hint, "; or ")
			got = strings.Split(first, "; and ")
			for _, c := range r.found[0].made {
				c.layer = everywhere
				shown[c] = true
			}
		}
		if r.OK || slices.Contains(want, "") || !slices.EqualFunc(got, want, strings.Contains) {
			t.Errorf("%s: ok %v, mistakes %q, want %q", key, r.OK, got, want)
		}
		if inOne && !strings.Contains(r.Hint, theta+" only:") || !inOne && strings.Contains(r.Hint, "), for ") {
			t.Errorf("%s: wrong layer in %q", key, r.Hint)
		}
		if len(r.found) > 1 && key != "one output: (y+1)%K" {
			t.Errorf("%s: more than one explanation: %s", key, r.Hint)
		}
	}
	for change := range wanted {
		if !seen[change] {
			t.Errorf("planted.json has no case %q", change)
		}
	}
	// ln 0 has a file of its own, numpy_saturated.json. No file holds a step of
	// descent, so the tests of cmd/exercise plant the mistakes in (21).
	known := knownMistakes(t)
	if len(known) < 86 {
		t.Errorf("the pass offers only %d mistakes", len(known))
	}
	for _, m := range known {
		if !shown[m] && m.text != lnZero {
			t.Errorf("no outside example needs %+v", m)
		}
	}
}

// knownMistakes returns those that a pass can make in (1) to (11), with either cost.
func knownMistakes(t *testing.T) (all []mistake) {
	for _, loss := range []network.Loss{network.CrossEntropy, network.SquaredError} {
		n, x, y, lambda := trace.Example()
		n.Loss = loss
		right, err := trace.Run(n, x, y, lambda)
		if err != nil {
			t.Fatal(err)
		}
		p := NewPass(right)
		p.offered = &all
		p.run()
	}
	return slices.DeleteFunc(all, func(m mistake) bool { return m.layer != everywhere })
}

func TestMistakesThatGiveTheSameNumbersAreBothNamed(t *testing.T) {
	const key = "one output: (y+1)%K" // of two classes, the next is also the one before
	r := planted(t, func(k string) bool { return k == key })[key]
	const want = "equation (5): labels are off by one: in Y, each example's class is one too high; or " +
		"equation (5): labels are off by one: in Y, each example's class is one too low"
	if r.Hint != want {
		t.Errorf("hint %q", r.Hint)
	}
}

func TestUnknownMistakeGetsAPlaceButNoName(t *testing.T) {
	const key = "example: Theta1_grad*1.37"
	var text strings.Builder
	planted(t, func(k string) bool { return k == key })[key].Print(&text)
	for _, want := range []string{
		"ok: J\nwrong: grad\nnot in the file: z2, a2, z3, a3, delta3, delta2\n\ngrad is the first value that differs: equation (11)",
		"at entry 1, which is row 1, column 1 of Theta1_grad (counting from 1)",
		"No known mistake",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
}
