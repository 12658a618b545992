package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTracePrintsWhatNumPyComputes(t *testing.T) {
	want, err := os.ReadFile(verifyFixtures + "trace.txt")
	if stdout, stderr, status := backprop(t, "trace"); err != nil || status != 0 || stdout != string(want) {
		t.Errorf("%v, status %d, stderr %q, output\n%s", err, status, stderr, stdout)
	}
}

// Octave's file holds the example's Thetas, X and y, so it is a model and data.
func TestTraceOfAModelOnData(t *testing.T) {
	const file = verifyFixtures + "octave_right.mat"
	want, _, _ := backprop(t, "trace", "-lambda", "3")
	stdout, stderr, status := backprop(t, "trace", file, file, "-y", "y", "-lambda", "3")
	if status != 0 || stdout != want || !strings.HasPrefix(want, "layers 2-4-3, m = 6, λ = 3\n") {
		t.Errorf("status %d, stderr %q, output\n%s", status, stderr, stdout)
	}
}

func TestTraceOfASquaredErrorModelVerifies(t *testing.T) {
	in := func(name string) string { return filepath.Join(t.TempDir(), name) }
	data, model := in("pets.csv"), in("model.mat")
	if err := os.WriteFile(data, []byte("kg,cm,pet\n4,25,cat\n30,60,dog\n5,23,cat\n9,40,dog\n3,22,cat\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, stderr, status := backprop(t, "train", data, "-o", model, "-cost", "squared", "-hidden", "4,3", "-iters", "5"); status != 0 {
		t.Fatal(stderr)
	}
	for _, saved := range []string{in("trace.mat"), in("trace.json")} {
		stdout, stderr, status := backprop(t, "trace", model, data, "-o", saved)
		for _, want := range []string{"layers 2-4-3-1, m = 5, λ = 0.001\n", "\ny\n  0\n  1\n  0\n", "\n(19) J0 = ", "\n(20) delta4 = "} {
			if status != 0 || !strings.Contains(stdout, want) {
				t.Errorf("no %q: status %d, stderr %q, output\n%s", want, status, stderr, stdout)
			}
		}
		const want = "ok: z2, a2, z3, a3, z4, a4, J, delta4, delta3, delta2, Theta1_grad, Theta2_grad, Theta3_grad, grad\n"
		stdout, stderr, status = backprop(t, "verify", saved)
		if status != 0 || !strings.HasSuffix(stdout, want) || strings.Contains(stdout, "not checked") {
			t.Errorf("%s: status %d, stderr %q, output\n%s", saved, status, stderr, stdout)
		}
	}
}

func TestTraceRefusals(t *testing.T) {
	model := filepath.Join(t.TempDir(), "model.mat")
	if _, stderr, status := backprop(t, "trace", "-o", model); status != 0 {
		t.Fatal(stderr)
	}
	for _, c := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"-lambda", "NaN"}, 2, "0 or more"},
		{[]string{"-y", "label"}, 2, "give MODEL and DATA"},
		{[]string{model, model, "-o", model}, 1, "also an input"},
		{[]string{model, verifyFixtures + "numpy_float32.mat"}, 1, "numpy_float32.mat: "},
	} {
		stdout, stderr, status := backprop(t, append([]string{"trace"}, c.args...)...)
		if status != c.status || stdout != "" || !strings.Contains(stderr, c.want) {
			t.Errorf("%q: status %d, stdout %q, stderr %q", c.args, status, stdout, stderr)
		}
	}
}

func TestTraceReplacesOnlyItsOwnUnchangedFile(t *testing.T) {
	folder := t.TempDir()
	traced := func(name string) string {
		succeed(t, "trace", "-lambda", "3", "-o", filepath.Join(folder, name))
		return contents(t, filepath.Join(folder, name))
	}
	json, mat := traced("old.json"), traced("old.mat")
	const header = 128 // bytes before a MAT-file's variables
	for name, c := range map[string]struct {
		old      string
		replaced bool
	}{
		"empty.json":    {"", true},
		"trace.json":    {json, true},
		"trace.mat":     {mat, true},
		"added.json":    {strings.Replace(json, `"J"`, `"mine": 1, "J"`, 1), false},
		"changed.json":  {strings.Replace(json, `"J": `, `"J": 1`, 1), false},
		"input.json":    {strings.Replace(json, `"lambda": 3`, `"lambda": 2`, 1), false},
		"label.json":    {strings.Replace(json, `"y": [1`, `"y": [9`, 1), false},
		"added.mat":     {mat + contents(t, "../../testdata/format1.mat")[header:], false},
		"changed.mat":   {mat[:len(mat)-8] + "12345678", false},
		"learner.json":  {contents(t, verifyFixtures+"numpy_right.json"), false},
		"learner.mat":   {contents(t, verifyFixtures+"octave_right.mat"), false},
		"model.mat":     {contents(t, "../../testdata/format1.mat"), false},
		"settings.json": {`{"grad": 1}`, false},
		"notes.txt":     {"grad", false},
	} {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(c.old), 0o666); err != nil {
			t.Fatal(err)
		}
		_, stderr, status := backprop(t, "trace", "-o", path)
		replaced, refused := contents(t, path) != c.old, status == 1 && strings.Contains(stderr, "is not an unchanged trace")
		if replaced != c.replaced || refused == c.replaced {
			t.Errorf("%s: replaced %v, status %d, stderr %q", name, replaced, status, stderr)
		}
	}
}
