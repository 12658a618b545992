package cg_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/backprop-go/backprop/cg"
)

func Example() {
	// (x − 3)² + 10(y + x)² is a slanted valley, lowest at (3, −3).
	valley := func(p, grad []float64) float64 {
		u, v := p[0]-3, p[1]+p[0]
		grad[0], grad[1] = 2*u+20*v, 20*v
		return u*u + 10*v*v
	}
	result := cg.Minimize(context.Background(), valley, []float64{0, 0}, cg.Options{})
	fmt.Printf("%.3f, %s\n", result.X, result.Stop)
	// Output: [3.000 -3.000], converged
}

// squares makes Σ rᵢ² from a function that passes each residual rᵢ and its
// gradient to add.
func squares(residuals func(x []float64, add func(r float64, slope ...float64))) cg.Func {
	return func(x, grad []float64) (cost float64) {
		clear(grad)
		residuals(x, func(r float64, slope ...float64) {
			cost += r * r
			for i := range slope {
				grad[i] += 2 * r * slope[i]
			}
		})
		return cost
	}
}

var rosenbrock = squares(func(x []float64, add func(float64, ...float64)) {
	add(10*(x[1]-x[0]*x[0]), -20*x[0], 10)
	add(1-x[0], -1, 0)
})

// bowl is ½ Σ curvatureᵢ xᵢ².
func bowl(curvature ...float64) cg.Func {
	return func(x, grad []float64) (cost float64) {
		for i, c := range curvature {
			grad[i] = c * x[i]
			cost += c * x[i] * x[i] / 2
		}
		return cost
	}
}

// Each problem's lowest cost is 0.
var problems = []struct {
	name           string
	f              cg.Func
	start, minimum []float64
	within         float64
}{
	{"Rosenbrock", rosenbrock, []float64{-1.2, 1}, []float64{1, 1}, 1e-4},
	{"Rosenbrock from afar", rosenbrock, []float64{-12, 10}, []float64{1, 1}, 1e-4},
	{"Beale", squares(func(x []float64, add func(float64, ...float64)) {
		for i, y := range []float64{1.5, 2.25, 2.625} {
			power := math.Pow(x[1], float64(i))
			add(y-x[0]*(1-power*x[1]), power*x[1]-1, x[0]*float64(i+1)*power)
		}
	}), []float64{1, 1}, []float64{3, 0.5}, 1e-4},
	{"Wood", squares(func(x []float64, add func(float64, ...float64)) {
		a, b, c := math.Sqrt(90), math.Sqrt(10), math.Sqrt(0.1)
		add(10*(x[1]-x[0]*x[0]), -20*x[0], 10, 0, 0)
		add(1-x[0], -1, 0, 0, 0)
		add(a*(x[3]-x[2]*x[2]), 0, 0, -2*a*x[2], a)
		add(1-x[2], 0, 0, -1, 0)
		add(b*(x[1]+x[3]-2), 0, b, 0, b)
		add(c*(x[1]-x[3]), 0, c, 0, -c)
	}), []float64{-3, -1, -3, -1}, []float64{1, 1, 1, 1}, 1e-4},
	{"Powell's singular function", squares(func(x []float64, add func(float64, ...float64)) {
		a, b, u, v := math.Sqrt(5), math.Sqrt(10), x[1]-2*x[2], x[0]-x[3]
		add(x[0]+10*x[1], 1, 10, 0, 0)
		add(a*(x[2]-x[3]), 0, 0, a, -a)
		add(u*u, 0, 2*u, -4*u, 0)
		add(b*v*v, 2*b*v, 0, 0, -2*b*v)
	}), []float64{3, -1, 0, 1}, []float64{0, 0, 0, 0}, 0.02}, // a quartic floor is very flat
	{"a minimum a million steps away", bowl(1, 2), []float64{1e6, -1e6}, []float64{0, 0}, 1e-5},
	{"a minimum a millionth of a step away", bowl(1e9, 2e9), []float64{1e-6, -1e-6}, []float64{0, 0}, 1e-14},
}

func dot(a, b []float64) (sum float64) {
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

// combine returns sa + tb.
func combine(s float64, a []float64, t float64, b []float64) []float64 {
	sum := make([]float64, len(a))
	for i := range a {
		sum[i] = s*a[i] + t*b[i]
	}
	return sum
}

type point struct {
	x, grad []float64
	cost    float64
}

// path minimises f, and evaluates it afresh at each point that was reported.
func path(t *testing.T, f cg.Func, start []float64, opt cg.Options) (points []point, result cg.Result) {
	opt.Report = func(s cg.State) {
		p := point{x: slices.Clone(s.X), grad: make([]float64, len(start))}
		if p.cost = f(p.x, p.grad); p.cost != s.Cost || s.Iterations != len(points) {
			t.Errorf("report %d is %+v, where the cost is %v", len(points), s, p.cost)
		}
		points = append(points, p)
	}
	result = cg.Minimize(t.Context(), f, start, opt)
	return points, result
}

func TestStandardProblemsReachTheirKnownMinima(t *testing.T) {
	for _, p := range problems {
		t.Run(p.name, func(t *testing.T) {
			calls, start := 0, slices.Clone(p.start)
			r := cg.Minimize(t.Context(), func(x, grad []float64) float64 { calls++; return p.f(x, grad) }, start, cg.Options{Iterations: 300})
			near := slices.EqualFunc(r.X, p.minimum, func(a, b float64) bool { return math.Abs(a-b) <= p.within })
			if !near || !(r.Cost < 1e-7) || r.Stop != cg.Converged {
				t.Errorf("got %+v, want %v", r, p.minimum)
			}
			if r.Evaluations != calls || !slices.Equal(start, p.start) {
				t.Errorf("%d evaluations reported, %d made; the start is now %v", r.Evaluations, calls, start)
			}
		})
	}
}

func TestEveryStepMeetsTheWolfeConditions(t *testing.T) {
	for _, p := range problems {
		t.Run(p.name, func(t *testing.T) {
			points, _ := path(t, p.f, p.start, cg.Options{Iterations: 300})
			if len(points) < 3 {
				t.Fatalf("only %d points", len(points))
			}
			for k := range len(points) - 1 {
				from, to := points[k], points[k+1]
				step := combine(1, to.x, -1, from.x)
				before, after := dot(from.grad, step), dot(to.grad, step)
				if !(before < 0 && to.cost <= from.cost+1e-4*before && math.Abs(after) <= 0.1*-before) {
					t.Errorf("step %d: cost %v to %v, slope %v to %v", k, from.cost, to.cost, before, after)
				}
			}
		})
	}
}

func TestEveryStepFollowsEquation14(t *testing.T) {
	for _, scale := range [][2]float64{{1, 1}, {0.5, 3}} {
		precondition := func(grad []float64) []float64 { return []float64{scale[0] * grad[0], scale[1] * grad[1]} }
		opt := cg.Options{Iterations: 300}
		if scale[0] != 1 {
			opt.Precondition = func(p, grad []float64) { copy(p, precondition(grad)) }
		}
		clipped, restarts := 0, 0
		for _, start := range [][]float64{{-1.2, 1}, {2, -1}, {-3, -4}, {5, 5}, {0, 3}, {-2, 7}, {3, 1}, {-1, -1}, {4, -6}} {
			points, result := path(t, rosenbrock, start, opt)
			if result.Stop != cg.Converged {
				t.Errorf("from %v: %s", start, result.Stop)
			}
			d, beta := []float64{0, 0}, 0.0
			for k := range len(points) - 1 {
				grad, next := points[k].grad, points[k+1].grad
				if d = combine(-1, precondition(grad), beta, d); dot(d, grad) >= 0 {
					d = combine(-1, precondition(grad), 0, d)
					restarts++
				}
				step := combine(1, points[k+1].x, -1, points[k].x)
				if cosine := dot(step, d) / math.Sqrt(dot(step, step)*dot(d, d)); !(cosine > 1-1e-9) {
					t.Fatalf("P = %v, from %v: step %d is %v, not along %v", scale, start, k, step, d)
				}
				if beta = dot(precondition(next), combine(1, next, -1, grad)) / dot(precondition(grad), grad); beta < 0 {
					beta = 0
					clipped++
				}
			}
		}
		if clipped == 0 || restarts == 0 {
			t.Errorf("P = %v: %d negative β and %d uphill directions; the test needs both", scale, clipped, restarts)
		}
	}
}

// The theorem needs exact steps. Rough ones cost a few more iterations.
func TestAQuadraticTakesNIterations(t *testing.T) {
	for n := 1; n <= 10; n++ {
		curvature := make([]float64, n)
		for i := range curvature {
			curvature[i] = 1 + float64(i)/2
		}
		for c2, most := range map[float64]int{1e-9: n, 0.1: 2 * n} {
			r := cg.Minimize(t.Context(), bowl(curvature...), slices.Repeat([]float64{3}, n), cg.Options{Iterations: 100, C2: c2})
			if r.Stop != cg.Converged || r.Iterations > most {
				t.Errorf("n = %d, c₂ = %v: %s after %d iterations", n, c2, r.Stop, r.Iterations)
			}
		}
	}
}

func TestThePerfectPreconditionerNeedsOneIteration(t *testing.T) {
	inverse := func(p, grad []float64) { p[0], p[1], p[2] = grad[0], grad[1]/30, grad[2]/900 }
	r := cg.Minimize(t.Context(), bowl(1, 30, 900), []float64{3, 2, 1}, cg.Options{Precondition: inverse})
	if r.Stop != cg.Converged || r.Iterations != 1 {
		t.Errorf("%s after %d iterations", r.Stop, r.Iterations)
	}
}

// With exact steps, each iteration of steepest descent multiplies the cost by
// at most ((κ−1)/(κ+1))², and by just that from the start (κ, 1). A step with
// |φ′(α)| ≤ c₂|φ′(0)| gains at least 1 − c₂² of what an exact one would.
func TestSteepestDescentKeepsItsTextbookRateWhereCGNeedsFewSteps(t *testing.T) {
	const kappa, c2 = 100.0, 0.1
	const exact = (kappa - 1) * (kappa - 1) / ((kappa + 1) * (kappa + 1))
	valley, start := bowl(1, kappa), []float64{kappa, 1}

	points, steepest := path(t, valley, start, cg.Options{Steepest: true, Iterations: 2000})
	for k := range len(points) - 1 {
		if ratio := points[k+1].cost / points[k].cost; !(ratio <= 1-(1-c2*c2)*(1-exact)) {
			t.Errorf("iteration %d multiplies the cost by %v", k, ratio)
		}
	}
	if mean := math.Pow(steepest.Cost/points[0].cost, 1/float64(steepest.Iterations)); !(mean <= exact+1e-6) {
		t.Errorf("the mean rate is %v, want at most %v", mean, exact)
	}
	conjugate := cg.Minimize(t.Context(), valley, start, cg.Options{Iterations: 2000})
	if steepest.Stop != cg.Converged || conjugate.Stop != cg.Converged || steepest.Iterations < 50 || conjugate.Iterations > 4 {
		t.Errorf("steepest descent: %+v\nconjugate gradient: %+v", steepest, conjugate)
	}
}

func TestEachReasonToStop(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	constant := func(cost, slope float64) cg.Func {
		return func(_, grad []float64) float64 { grad[0], grad[1] = 0, slope; return cost }
	}
	backwards := func(x, grad []float64) float64 { return -bowl(-1, -1)(x, grad) }
	cases := []struct {
		name       string
		ctx        context.Context
		f          cg.Func
		opt        cg.Options
		stop       cg.Stop
		iterations int
	}{
		{"a gradient below the tolerance", t.Context(), constant(1, 0.09), cg.Options{Tolerance: 0.1}, cg.Converged, 0},
		{"a gradient below 10⁻⁵", t.Context(), constant(1, -0.9e-5), cg.Options{}, cg.Converged, 0},
		{"a slope that leads nowhere", t.Context(), constant(1, -1.1e-5), cg.Options{}, cg.NoProgress, 0},
		{"the iteration limit", t.Context(), rosenbrock, cg.Options{Iterations: 4}, cg.IterationLimit, 4},
		{"the target", t.Context(), rosenbrock, cg.Options{Target: 20}, cg.TargetReached, 1},
		{"a negative target met at once", t.Context(), constant(-2, 1), cg.Options{Target: -2}, cg.TargetReached, 0},
		{"cancellation", cancelled, rosenbrock, cg.Options{}, cg.Cancelled, 0},
		{"a gradient of the wrong sign", t.Context(), backwards, cg.Options{}, cg.NoProgress, 0},
		{"a cost of NaN", t.Context(), constant(math.NaN(), 0), cg.Options{}, cg.NoProgress, 0},
		{"a gradient of NaN", t.Context(), constant(1, math.NaN()), cg.Options{}, cg.NoProgress, 0},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			start := []float64{-1.2, 1}
			r := cg.Minimize(c.ctx, c.f, start, c.opt)
			if r.Stop != c.stop || r.Iterations != c.iterations || slices.Equal(r.X, start) != (c.iterations == 0) {
				t.Errorf("got %+v, want %s after %d iterations", r, c.stop, c.iterations)
			}
		})
	}
}

func TestAStepIntoNaNOrInfIsShortened(t *testing.T) {
	for _, beyond := range [][2]float64{{math.NaN(), 0}, {math.Inf(1), 0}, {math.Inf(-1), 0}, {-5, math.NaN()}} {
		met := false
		fenced := func(x, grad []float64) float64 {
			if x[0] < -0.001 {
				met, grad[0] = true, beyond[1]
				return beyond[0]
			}
			return bowl(1)(x, grad)
		}
		r := cg.Minimize(t.Context(), fenced, []float64{0.01}, cg.Options{})
		if !met || r.Stop != cg.Converged || !(math.Abs(r.X[0]) < 1e-5) {
			t.Errorf("cost and slope %v beyond the fence (met: %v): got %+v", beyond, met, r)
		}
	}
}

func TestAFailedSearchStillReturnsTheBestPoint(t *testing.T) {
	lowest := math.Inf(1)
	crease := func(x, grad []float64) float64 { // |x|: never level
		grad[0] = math.Copysign(1, x[0])
		lowest = min(lowest, math.Abs(x[0]))
		return math.Abs(x[0])
	}
	r := cg.Minimize(t.Context(), crease, []float64{math.Pi}, cg.Options{})
	if r.Stop != cg.NoProgress || r.Cost != lowest || math.Abs(r.X[0]) != lowest || !(lowest < 1e-3) {
		t.Errorf("got %+v; the lowest cost seen was %v", r, lowest)
	}
}

func TestALaterAndWorseTrialDoesNotReplaceTheBest(t *testing.T) {
	pit := func(x, grad []float64) float64 { // low at the first trial alone
		if grad[0] = -1; x[0] == 1 {
			return -7
		}
		return 0
	}
	if r := cg.Minimize(t.Context(), pit, []float64{0}, cg.Options{}); r.Cost != -7 || r.X[0] != 1 || r.Evaluations < 3 {
		t.Errorf("got %+v", r)
	}
}

func TestTheFirstTrialMovesByOneAndLaterOnesExpectTheLastFall(t *testing.T) {
	var tried [][]float64
	var firstTrials []int
	f := bowl(1, 7, 20)
	var points []point
	cg.Minimize(t.Context(), func(x, grad []float64) float64 {
		tried = append(tried, slices.Clone(x))
		return f(x, grad)
	}, []float64{3, 2, 1}, cg.Options{Iterations: 2, Report: func(s cg.State) {
		p := point{x: slices.Clone(s.X), grad: make([]float64, 3)}
		f(p.x, p.grad)
		points, firstTrials = append(points, p), append(firstTrials, s.Evaluations)
	}})
	move := func(k int) []float64 { return combine(1, tried[firstTrials[k]], -1, points[k].x) }
	if length := math.Sqrt(dot(move(0), move(0))); !(math.Abs(length-1) < 1e-12) {
		t.Errorf("the first trial moves by %v", length)
	}
	got, want := dot(points[1].grad, move(1)), dot(points[0].grad, combine(1, points[1].x, -1, points[0].x))
	if !(math.Abs(got-want) < 1e-9) {
		t.Errorf("the second iteration expects a fall of %v, want %v", got, want)
	}
}
