package verify

import (
	"math"
	"testing"

	"github.com/backprop-go/backprop/matrix"
)

// Each file needs one of the allowances: see this folder's README.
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
