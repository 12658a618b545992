package verify

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/trace"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// Each file needs one of the allowances: see the README of the test data.
func TestRoundingThatGrowsOnItsWayIsAllowed(t *testing.T) {
	for _, name := range []string{"numpy_offset.json", "numpy_small_weights.json", "numpy_near_one.json", "numpy_confident.json"} {
		if r, err := load(t, name).check(); err != nil || !r.OK {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}

func TestAllowancesStillCatchAnErrorOfFivePercent(t *testing.T) {
	for file, name := range map[string]string{"numpy_offset.json": "z2", "numpy_small_weights.json": "z2", "numpy_near_one.json": "J"} {
		v := load(t, file)
		v[name].Scale(1.05)
		v.apply(printed("%.6g"), name)
		if r, err := v.check(); err != nil || r.First != name {
			t.Errorf("%s: %+v, %v", file, r, err)
		}
	}
}

// With zero weights every example costs ln 2, and a float32 sum of many equal
// terms drifts, because each addition rounds the same way.
func TestTheDriftOfALongFloat32SumIsAllowed(t *testing.T) {
	const m = 10000
	sum := float32(0)
	for range m {
		sum += math.Ln2
	}
	if drift := math.Abs(float64(sum/m)/math.Ln2 - 1); drift < 2e-5 {
		t.Fatalf("the sum drifts by only %g", drift)
	}
	v := vars{"X": matrix.New(m, 1), "y": matrix.New(m, 1), "lambda": row(0), "Theta1": row(0, 0), "J": row(float64(sum / m))}
	if r, err := v.check(); err != nil || !r.OK {
		t.Errorf("%+v, %v", r, err)
	}
}

// This program computes (6) as it is written, in float64, and saves nine digits.
// Its 1 − h is a few roundings from 0, where float32 would have given ln 0.
func TestTheErrorOfASaturatedCostIsAllowed(t *testing.T) {
	for z := 25.0; z < 36.5; z += 0.25 {
		cost := -math.Log(1 - 1/(1+math.Exp(-z)))
		for factor, ok := range map[float64]bool{1: true, 1.05: false} {
			v := vars{"X": row(0), "y": row(0), "lambda": row(0), "Theta1": row(z, 0), "J": printed("%.9g")(row(factor * cost))}
			if r, err := v.check(); err != nil || r.OK != ok {
				t.Errorf("z = %g, J times %g: %q, %v", z, factor, r.paragraphs, err)
			}
		}
	}
}

// The program sees all the digits of its inputs, but the file gets only some.
func TestRightValuesPassHoweverTheyAreRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for i := range 60 {
		n, x, y := randomProblem(random, 2+i%5)
		n.Loss = network.CrossEntropy
		x.Scale([]float64{1, 30, 0.1, 3}[i%4])
		right, err := trace.Run(n, x, y, 0.7)
		if err != nil {
			t.Fatal(err)
		}
		v := vars{"X": x, "y": y, "lambda": row(0.7)}
		for l, theta := range n.Theta() {
			v[model.ThetaName(l)] = theta
		}
		for _, step := range checkable(right) {
			v[step.Name()] = right.Value(step)
		}
		v.apply(printed([]string{"%.6g", "%f", "%.8e"}[i%3]), "")
		if r, err := v.check(); err != nil || !r.OK {
			t.Errorf("case %d, layers %v: %q, %v", i, n.Sizes, r.paragraphs, err)
		}
	}
}

// At z = 16.4, the output's δ is −7.5·10⁻⁸, but float32 makes it −2⁻²³. A large weight, or
// many examples, multiply that error.
func TestTheLossOfATinyDeltaIsAllowedDownstream(t *testing.T) {
	const m = 1000
	x, y := matrix.New(m, 1), each(func(float64) float64 { return 1 })(matrix.New(m, 1))
	for _, v := range []vars{
		{"X": x, "y": y, "Theta1": row(0, 0), "Theta2": row(-483.6, 1000), "a2": row(0.5), "delta2": row(-0x1p-23 * 1000 / 4)},
		{"X": x, "y": y, "Theta1": row(16.4, 0), "z2": row(16.4), "Delta1": row(-0x1p-23*m, 0)},
	} {
		if r, err := v.check(); err != nil || !r.OK {
			t.Errorf("%q, %v", r.paragraphs, err)
		}
	}
}
