// Mutants proves that the tests can fail. It plants one small fault at a time
// in the equations and the line search, and demands that the package's short
// tests notice, without the course's weights. The tree is left alone.
//
// Run it from the top of the repository:
//
//	go run .ci/mutants.go
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A fault turns the text right, which stands once in its file, into wrong.
type fault struct{ equation, right, wrong string }

var files = []struct {
	path   string
	faults []fault
}{
	{"network/backprop.go", []fault{
		{"1", "math.Exp(-z)", "math.Exp(z)"},
		{"1", "1 / (1 + math", "1 / (2 + math"},
		{"2", "g * (1 - g)", "g * (1 + g)"},
		{"2", "g * (1 - g)", "g * (1 - z)"},
		{"3", "sum := theta[l].At(i, 0)", "sum := theta[l].At(i, 1)"},
		{"3", "At(i, j+1) * a[l][j]", "At(i, j+0) * a[l][j]"},
		{"4", "= Sigmoid(z[l+1][i])", "= SigmoidGradient(z[l+1][i])"},
		{"6", "max(z[k], 0)", "min(z[k], 0)"},
		{"6", "y[k]*z[k]", "y[k]*h[k]"},
		{"6", "math.Log1p", "math.Log"},
		{"6", "cost/float64(m)", "cost*float64(m)"},
		{"7", "for j := 1; j < theta.Cols()", "for j := 0; j < theta.Cols()"},
		{"7", "(2 * float64(m))", "(1 * float64(m))"},
		{"8", "a[last][k] - y[k]", "a[last][k] + y[k]"},
		{"8", "a[last][k] - y[k]", "a[last][k] - y[0]"},
		{"9", "At(i, j+1) * delta", "At(i, j+0) * delta"},
		{"9", "SigmoidGradient(z[l][j])", "SigmoidGradient(a[l][j])"},
		{"9", "l > 0; l--", "l > 1; l--"},
		{"10", "row[0] += delta", "row[0] = delta"},
		{"10", "row[j+1] += delta", "row[j+1] -= delta"},
		{"11", "row[0] /= float64(m)", "row[0] *= float64(m)"},
		{"11", "for j := 1; j < len(row)", "for j := 0; j < len(row)"},
		{"11", "row[j] + lambda", "row[j] - lambda"},
		{"19", "(h[k] - y[k]) / 2", "(h[k] - y[k]) / 1"},
		{"20", "SigmoidGradient(z[last][k])", "SigmoidGradient(a[last][k])"},
	}},
	{"network/fastmath.go", []fault{
		{"1", "1 / (1 + power", "1 / (1 - power"},
		{"1", "1.0/6", "1.0/7"},
		{"6", "- ys[i]*z", "+ ys[i]*z"},
		{"6", "0.5 + math.Abs", "0.5 - math.Abs"},
		{"6", "sum-math.Log(product), 1", "sum+math.Log(product), 1"},
	}},
	{"network/matrixform.go", []fault{
		{"2", "g * (1 - g)", "g * (1 + g)"},
		{"3", "z[l+1].MulBiased", "a[l+1].MulBiased"},
		{"4", "sigmoid(a[l+1], z[l+1])", "sigmoid(a[l+1], a[l+1])"},
		{"6", "return cost / m", "return cost * m"},
		{"7", "lambda / 2", "lambda / 1"},
		{"7", "theta.ColRange(1,", "theta.ColRange(0,"},
		{"8", "Sub(a[last], y)", "Sub(z[last], y)"},
		{"9", "timesSlope(delta[l], a[l])", "timesSlope(delta[l], z[l])"},
		{"9", "Mul(delta[l+1],", "Mul(a[l+1],"},
		{"10", "AddTMulBiased(delta[l+1],", "AddTMulBiased(z[l+1],"},
		{"11", "AddScaled(lambda,", "AddScaled(-lambda,"},
		{"11", "Scale(1 / m)", "Scale(2 / m)"},
		{"19", "SumSquares() / 2", "SumSquares() / 1"},
		{"20", "timesSlope(delta[last], a[last])", "timesSlope(delta[last], y)"},
	}},
	{"network/network.go", []fault{
		{"5", "y.Set(i, class, 1)", "y.Set(i, 0, 1)"},
		{"5", "y.Set(i, 0, float64(class))", "y.Set(i, 0, float64(i))"},
		{"12", "math.Sqrt(6 /", "math.Sqrt(5 /"},
		{"12", "n.Sizes[l]+n.Sizes[l+1]", "n.Sizes[l]*n.Sizes[l+1]"},
		{"12", "Float64()-1", "Float64()-0"},
	}},
	{"gradcheck/gradcheck.go", []fault{
		{"13", "epsilon = 1e-4", "epsilon = 1e-5"},
		{"13", "centre - epsilon", "centre + epsilon"},
		{"13", "(2 * epsilon)", "(1 * epsilon)"},
		{"13", "nudged[i] = centre\n", "nudged[i] = grad[i]\n"},
	}},
	{"cg/cg.go", []fault{
		{"14", "-p[i] + beta", "-p[i] - beta"},
		{"14", "-p[i] + beta", "-grad[i] + beta"},
		{"14", "beta = max(0,", "beta = max(-1,"},
		{"14", "nextGrad)-dot", "nextGrad)+dot"},
		{"14", "before := dot(p, grad)", "before := dot(p, p)"},
		{"14", "if !opt.Steepest", "if opt.Steepest"},
		{"search", "step := fall / slope", "step := fall * slope"},
		{"search", "t.slope = dot(nextGrad, d)", "t.slope = dot(grad, d)"},
		{"search", "t.cost < best.Cost", "t.cost > best.Cost"},
		{"16", "opt.C2, 0.1", "opt.C2, 0.2"},
	}},
	{"cg/linesearch.go", []fault{
		{"15", "= 1e-4", "= 1e-3"},
		{"15", "start.cost+c1", "start.cost-c1"},
		{"15", "c1*t.step*", "c1*t.cost*"},
		{"16", "math.Abs(t.slope) <= c2", "(t.slope) <= c2"},
		{"16", "<= c2*", "<= c1*"},
		{"search", "t.cost >= lo.cost", "t.cost >= start.cost"},
		{"search", "!t.finite() || !fallen", "!t.finite() && !fallen"},
		{"search", "(hi.step-lo.step) > 0", "(hi.step-lo.step) < 0"},
		{"search", "lo, hi = t, lo", "lo, hi = t, hi"},
		{"search", "extrapolate(previous, lo)", "extrapolate(previous, hi)"},
		{"search", "- 2*rise", "- 3*rise"},
		{"search", "v + math.Sqrt", "v - math.Sqrt"},
		{"search", "0.1), 0.5)", "0.1), 1.5)"},
	}},
	{"network/predict.go", []fault{
		{"17", "z[k] > z[class]", "z[k] < z[class]"},
		{"17", "z[0] >= 0", "z[0] >= 1"},
	}},
	{"network/train.go", []fault{
		{"18", "grad[j+1] - mu[j]", "grad[j+1] + mu[j]"},
		{"18", "grad[0] - sum", "grad[0] + sum"},
	}},
}

func main() {
	log.SetFlags(0)
	scratch, err := os.MkdirTemp("", "mutants")
	if err != nil {
		log.Fatal(err)
	}
	err = plantAll(scratch)
	os.RemoveAll(scratch)
	if err != nil {
		log.Fatal(err)
	}
}

func plantAll(scratch string) error {
	planted, missed := 0, 0
	for _, file := range files {
		source, err := os.ReadFile(file.path)
		if err != nil {
			return err
		}
		if caught, err := test(scratch, file.path, string(source)); caught || err != nil {
			return fmt.Errorf("%s: the tests fail with no fault planted (%v)", file.path, err)
		}
		for _, f := range file.faults {
			name := fmt.Sprintf("%s (%s): %q to %q", file.path, f.equation, f.right, f.wrong)
			if n := strings.Count(string(source), f.right); n != 1 {
				return fmt.Errorf("%s: the text stands %d times, not once", name, n)
			}
			caught, err := test(scratch, file.path, strings.Replace(string(source), f.right, f.wrong, 1))
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			if planted++; !caught {
				missed++
				fmt.Println("not caught:", name)
			}
		}
	}
	if missed > 0 {
		return fmt.Errorf("%d of %d planted faults were not caught", missed, planted)
	}
	fmt.Printf("all %d planted faults were caught\n", planted)
	return nil
}

// test runs the tests beside path as if that file held source. A fault that
// does not compile, or that only hangs, proves nothing and is an error.
func test(scratch, path, source string) (failed bool, err error) {
	mutant, overlay, binary := filepath.Join(scratch, "mutant.go"), filepath.Join(scratch, "overlay.json"), filepath.Join(scratch, "test.exe")
	replace, err := json.Marshal(map[string]map[string]string{"Replace": {path: mutant}})
	if err != nil {
		return false, err
	}
	for name, text := range map[string]string{mutant: source, overlay: string(replace)} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			return false, err
		}
	}
	build := exec.Command("go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary, "./"+filepath.Dir(path))
	if output, err := build.CombinedOutput(); err != nil {
		return false, fmt.Errorf("%w\n%s", err, output)
	}
	run := exec.Command(binary, "-test.short", "-test.failfast", "-test.timeout=60s")
	run.Dir = scratch // from here the course's weights cannot be found
	output, err := run.CombinedOutput()
	if err != nil && (!strings.Contains(string(output), "--- FAIL") || strings.Contains(string(output), "test timed out")) {
		return false, fmt.Errorf("%w\n%s", err, output)
	}
	return err != nil, nil
}
