package model

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// blobs returns m examples of three overlapping classes, with three measurements and a 0/1 feature.
func blobs(m int, seed uint64) (matrix.Dense, []string) {
	random, x, labels := rand.New(rand.NewPCG(seed, 7)), matrix.New(m, 4), make([]string, m)
	for i := range m {
		class := i % 3
		for j := range 3 {
			x.Set(i, j, math.Round(64*random.NormFloat64())/64) // so that a shift is exact
		}
		x.Row(i)[class] += 2
		x.Set(i, 3, float64(random.IntN(2)))
		labels[i] = string(rune('a' + class))
	}
	return x, labels
}

func fit(t testing.TB, x matrix.Dense, labels []string, opt Options) *Model {
	t.Helper()
	m, err := Fit(t.Context(), x, labels, opt)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestUnitsAndOriginsDoNotChangeWhatIsLearnt(t *testing.T) {
	x, labels := blobs(60, 1)
	x.Set(5, 1, math.NaN())
	opt := Options{Hidden: []int{3}, Iterations: 8}
	plain, random := fit(t, x, labels, opt), rand.New(rand.NewPCG(3, 4))
	for trial := range 20 {
		changed := x.Clone()
		for j := range 3 {
			times, plus := math.Pow(10, 580*random.Float64()-290), math.Round(math.Pow(10, 9*random.Float64()))*random.NormFloat64()
			if trial == 0 { // the span of the column overflows
				times, plus = 3e307, -1
			}
			for i := range x.Rows() {
				changed.Set(i, j, (x.At(i, j)+math.Round(plus))*times)
			}
		}
		m := fit(t, changed, labels, opt)
		for i := range x.Rows() {
			want, wantScore, _ := plain.Predict(x.Row(i))
			got, score, err := m.Predict(changed.Row(i))
			if err != nil || m.Lambda != plain.Lambda || got != want || !(math.Abs(score-wantScore) < 1e-4) {
				t.Fatalf("%v: %s %v at λ = %v (%v), want %s %v at λ = %v", changed.Row(i), got, score, m.Lambda, err, want, wantScore, plain.Lambda)
			}
		}
	}
}

func TestFitLeavesXAloneAndGivesOneModelOnAnyNumberOfCores(t *testing.T) {
	x, labels := blobs(90, 2)
	before, opt := x.Clone(), Options{Hidden: []int{4}, Iterations: 15}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := fit(t, x, labels, opt)
	runtime.GOMAXPROCS(4)
	swept, given := opt, opt
	swept.Sweep, given.Lambdas = true, []float64{one.Lambda}
	for _, opt := range []Options{opt, swept, given} {
		if m := fit(t, x, labels, opt); !slices.Equal(m.net.Weights, one.net.Weights) || !slices.Equal(x.Flat(), before.Flat()) {
			t.Errorf("%+v changes the model or x", opt)
		}
	}
}

func TestNoiseGetsALargeLambdaAndTheChoiceStopsOnceTheCostHasTurned(t *testing.T) {
	x, _ := blobs(100, 3)
	d := Data{X: x, Labels: []string{"a", "b"}}
	for i := range 100 {
		d.Classes = append(d.Classes, i/3%2)
	}
	m, result, err := Train(t.Context(), d, Options{Hidden: []int{8}, Iterations: 60})
	if err != nil || m.Lambda < 1 || result.Folds != 5 || len(result.Trials) < 2 || len(result.Trials) == 5 {
		t.Fatalf("λ = %v after %+v, %v", m.Lambda, result.Trials, err)
	}
	// At λ = 10 the network can only guess, which costs ln 2.
	if first := result.Trials[0]; first.Lambda != 10 || !(math.Abs(first.ValidationCost-math.Ln2)+math.Abs(first.TrainingCost-math.Ln2) < 0.01) {
		t.Errorf("the first trial is %+v", first)
	}
}

// classesOf returns the classes of examples that come in classes of the given sizes.
func classesOf(sizes ...int) (classes []int) {
	for class, size := range sizes {
		classes = append(classes, slices.Repeat([]int{class}, size)...)
	}
	return classes
}

func TestFoldsKeepEachClassInProportion(t *testing.T) {
	for _, c := range []struct {
		sizes []int
		folds int
	}{{[]int{20, 20}, 0}, {[]int{93, 5, 1, 12}, 5}, {[]int{1400, 100}, 2}, {[]int{49_937, 63}, 1}} {
		classes := classesOf(c.sizes...)
		folds, judgedBefore := makeFolds(classes, 1), map[int]bool{}
		if len(folds) != c.folds {
			t.Errorf("%v: %d folds", c.sizes, len(folds))
		}
		for _, f := range folds {
			judged, trained := make([]int, len(c.sizes)), make([]int, len(c.sizes))
			for k, i := range f.order {
				if k < f.judged && !judgedBefore[i] {
					judged[classes[i]]++
					judgedBefore[i] = true
				} else if k >= f.judged && k < f.judged+f.trained {
					trained[classes[i]]++
				}
			}
			part := min(0.8, 20_000/float64(len(classes)))
			for class, size := range c.sizes {
				if !(math.Abs(float64(judged[class])-float64(size)/5) < 1 && math.Abs(float64(trained[class])-part*float64(size)) < 2) || trained[class] == 0 {
					t.Errorf("%v: a fold judges %v and trains on %v", c.sizes, judged, trained)
				}
			}
			if order := slices.Compact(slices.Sorted(slices.Values(f.order))); len(order) != len(classes) {
				t.Errorf("%v: a fold lists %d examples", c.sizes, len(order))
			}
		}
	}
}

func TestARareClassIsFound(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on 20,000 examples")
	}
	random, x, labels := rand.New(rand.NewPCG(5, 6)), matrix.New(20_000, 2), slices.Repeat([]string{"common"}, 20_000)
	for i := range labels {
		x.Set(i, 0, random.Float64())
		if x.Set(i, 1, random.Float64()); i%800 == 0 {
			x.Row(i)[0], labels[i] = 1.05+x.At(i, 0)/10, "rare"
		}
	}
	m := fit(t, x, labels, Options{Hidden: []int{4}})
	for i, want := range labels {
		if got, _, _ := m.Predict(x.Row(i)); got != want {
			t.Fatalf("example %d is %s, want %s", i, got, want)
		}
	}
}

func TestCancellingTheChoiceLeavesAUsableModel(t *testing.T) {
	x, labels := blobs(150, 4)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m, err := Fit(ctx, x, labels, Options{Hidden: []int{4}, Iterations: 30, Trying: func(lambda float64) {
		if lambda == 0.1 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) || m == nil {
		t.Fatalf("got %v, %v", m, err)
	}
	_, classes := Classes(labels)
	if predicted, _, err := m.Evaluate(x, classes); err != nil || !(network.Accuracy(predicted, classes) > 0.8) {
		t.Errorf("predicted %v, %v", predicted, err)
	}
}

func TestTheHiddenLayerFollowsTheClasses(t *testing.T) {
	for _, c := range []struct {
		classes int
		hidden  []int
		want    string
	}{{2, nil, "1-25-1"}, {10, nil, "1-25-10"}, {11, nil, "1-100-11"}, {3, []int{0}, "1-3"}, {3, []int{4, 2}, "1-4-2-3"}} {
		var labels []string
		for k := range c.classes {
			labels = append(labels, strconv.Itoa(k))
		}
		if m := fit(t, matrix.New(c.classes, 1), labels, Options{Hidden: c.hidden, Iterations: 1}); m.net.Shape() != c.want || !slices.Equal(m.Labels, labels) {
			t.Errorf("%+v: %s, %v", c, m.net.Shape(), m.Labels)
		}
	}
}

func TestFitRefusesByCause(t *testing.T) {
	x, ab := matrix.FromRows([]float64{1}, []float64{2}), []string{"a", "b"}
	for want, c := range map[string]struct {
		x      matrix.Dense
		labels []string
		opt    Options
	}{
		"2 examples but 1 labels": {x, ab[:1], Options{}},
		"two classes or more":     {x, []string{"a", "a"}, Options{}},
		"nothing to learn":        {},
		"a label is empty":        {x, []string{"a", ""}, Options{}},
		"feature 1 is infinite":   {matrix.FromRows([]float64{1}, []float64{math.Inf(1)}), ab, Options{}},
		"at least one unit":       {matrix.New(2, 0), ab, Options{}},
		"lambda must be 0":        {x, ab, Options{Lambdas: []float64{1, math.NaN()}}},
		"the columns give 2":      {x, ab, Options{Columns: make([]Column, 2)}},
		"both must be 0 or more":  {x, ab, Options{Iterations: -1}},
	} {
		if _, err := Fit(t.Context(), c.x, c.labels, c.opt); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// With z = x₁ − x₂: g(2) = 0.880797.
func TestPredictFillsGapsAndRefusesNonsense(t *testing.T) {
	net, _ := network.FromThetas(matrix.FromRows([]float64{0, 1, -1}))
	m := New(net)
	net.Weights[1] = 99 // the model has its own copy
	if _, _, err := m.Predict([]float64{math.NaN(), 1}); err == nil || !strings.Contains(err.Error(), "no means") {
		t.Errorf("a gap without means: %v", err)
	}
	m.Scale.Mean = []float64{3, 0}
	var calls sync.WaitGroup
	for want, features := range map[string][]float64{"1": {math.NaN(), 1}, "0": {1, 3}} {
		calls.Add(1)
		go func() {
			defer calls.Done()
			if label, score, err := m.Predict(features); label != want || !(math.Abs(score-0.880797) < 1e-6) || err != nil || features[0] == 3 {
				t.Errorf("%v: %s, %v, %v", features, label, score, err)
			}
		}()
	}
	calls.Wait()
	for _, features := range [][]float64{nil, {1}, {1, 2, 3}, {1, math.Inf(-1)}} {
		if _, _, err := m.Predict(features); err == nil {
			t.Errorf("%v gives no error", features)
		}
	}
	if _, _, err := new(Model).Predict(nil); err == nil {
		t.Error("an empty model gives no error")
	}
}

func TestSplitTakesEachClassInProportion(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	split := func(sizes []int, fraction float64, seed uint64) (train, test Data, err error) {
		d := Data{Classes: classesOf(sizes...)}
		d.X = matrix.New(len(d.Classes), 2)
		for i, class := range d.Classes {
			copy(d.X.Row(i), []float64{float64(i), float64(class)})
		}
		return d.Split(fraction, seed)
	}
	for seed := range uint64(100) {
		sizes, fraction := []int{10 + random.IntN(40), 1, 1 + random.IntN(5), 1 + random.IntN(30)}, 0.1+0.8*random.Float64()
		train, test, err := split(sizes, fraction, seed)
		if err != nil {
			t.Fatal(err)
		}
		seen, held := map[float64]bool{}, make([]int, len(sizes))
		for k, d := range []Data{train, test} {
			for i, class := range d.Classes {
				seen[d.X.At(i, 0)] = d.X.At(i, 1) == float64(class)
				held[class] += k
			}
		}
		for i := range classesOf(sizes...) {
			if !seen[float64(i)] || len(seen) != train.X.Rows()+test.X.Rows() {
				t.Fatalf("example %d is lost, doubled or mislabelled", i)
			}
		}
		for class, size := range sizes {
			if !(math.Abs(float64(held[class])-fraction*float64(size)) < 1) || held[class] == size {
				t.Errorf("%.2f of classes %v: held %v", fraction, sizes, held)
			}
		}
	}
	held := func(seed uint64) []float64 {
		_, test, _ := split([]int{30, 30}, 0.5, seed)
		return test.X.Flat()
	}
	if !slices.Equal(held(1), held(1)) || slices.Equal(held(1), held(2)) {
		t.Error("the split should depend on the seed, and on nothing else")
	}
	if _, _, err := split([]int{2, 2}, 0.01, 1); err == nil {
		t.Error("an empty part gives no error")
	}
}

func BenchmarkPredict(b *testing.B) {
	for _, sizes := range [][]int{{4, 25, 3}, {400, 25, 10}} {
		net, _ := network.New(sizes...)
		net.Randomize(1)
		m, x := New(net), slices.Repeat([]float64{0.5}, sizes[0])
		b.Run(net.Shape(), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m.Predict(x)
			}
		})
		b.Run(net.Shape()+"/plain loop", func(b *testing.B) {
			layers := [][]float64{x, make([]float64, sizes[1]), make([]float64, sizes[2])}
			for b.Loop() {
				w := net.Weights
				for l, a := range layers[:2] {
					for i := range layers[l+1] {
						z := w[0]
						for j, v := range a {
							z += w[j+1] * v
						}
						layers[l+1][i], w = network.Sigmoid(z), w[1+len(a):]
					}
				}
			}
		})
	}
}
