package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const verifyFixtures = "../../testdata/verify/"

func TestVerifyPrintsWhatItsPageShows(t *testing.T) {
	page, err := os.ReadFile("../../docs/verify.md")
	if err != nil {
		t.Fatal(err)
	}
	_, want, _ := strings.Cut(string(page), "$ backprop verify testdata/verify/octave_slope.mat\n")
	want, _, _ = strings.Cut(want, "```")
	if stdout, stderr, status := backprop(t, "verify", verifyFixtures+"octave_slope.mat"); status != 1 || stderr != "" || stdout != want {
		t.Errorf("status %d, stderr %q, output\n%s", status, stderr, stdout)
	}
}

func TestVerifyPassesARightProgram(t *testing.T) {
	const want = `layers 2-4-3, m = 6, λ = 1.5, full precision (tolerance 1e-09)
note: y counts from 1
note: grad: unrolled column by column
note: not checked, as no value has that name and shape: m, Y

ok: a1, z2, a2, z3, a3, J, delta3, delta2, Theta1_grad, Theta2_grad, grad
`
	if stdout, stderr, status := backprop(t, "verify", verifyFixtures+"octave_right.mat"); status != 0 || stderr != "" || stdout != want {
		t.Errorf("status %d, stderr %q, output\n%s", status, stderr, stdout)
	}
}

func TestVerifyAsJSON(t *testing.T) {
	for _, c := range []struct {
		file, want string
		status     int
	}{
		{"c_right.json", `{"ok":true,"first":"","hint":"","checked":["J","Theta1_grad","Theta2_grad"],"absent":["z2","a2","z3","a3","delta3","delta2"]}`, 0},
		{"octave_slope.mat", `{"ok":false,"first":"delta2","hint":"equation (9): g′ is applied to a, not z: use g′(z), which is a(1 − a)",` +
			`"checked":["z2","a2","z3","a3","J","delta3","delta2","Theta1_grad","Theta2_grad","grad"],"absent":[]}`, 1},
	} {
		stdout, stderr, status := backprop(t, "verify", verifyFixtures+c.file, "-json")
		if status != c.status || stdout != c.want+"\n" || !strings.HasPrefix(stderr, "note: y counts from 1\n") {
			t.Errorf("%s: status %d, stderr %q, output %s", c.file, status, stderr, stdout)
		}
	}
}

func TestVerifyQuotesTheFileAndItsNamesSafely(t *testing.T) {
	const inputs = `{"X": 1, "y": 1, "lambda": 0, "Theta1": [2, 3], "\u001b[2J": 0`
	for _, c := range []struct {
		name, text, want string
		status           int
	}{
		{"a.json", inputs + `, "z2": 5}`, `name and shape: \x1b[2J`, 0},
		{"a.json", inputs + `}`, `a.json: nothing to check among [\x1b[2J]; beside the inputs, save any of z2, a2, J, delta2, Theta1_grad`, 1},
		{"a.json", inputs, "a.json: line 1: not JSON", 1},
		{"a.txt", inputs + `}`, "if it is JSON, end its name in .json", 1},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, []byte(c.text), 0o666); err != nil {
			t.Fatal(err)
		}
		if stdout, stderr, status := backprop(t, "verify", path); status != c.status || !strings.Contains(stdout+stderr, c.want) {
			t.Errorf("%s: status %d, stderr %q, output %q", c.text, status, stderr, stdout)
		}
	}
}
