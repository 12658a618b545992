package model

// How λ is chosen: by cross-validation. A fold is a fifth of the examples. A
// network that is trained without a fold and judged on it shows how well a λ
// does on examples that it has never seen.

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

const (
	foldCount       = 5
	trialIterations = 200
	enoughJudged    = 600    // examples, after which no more folds are used
	enoughTrained   = 20_000 // examples, beyond which a trial trains on a sample
	leastToSplit    = 50     // examples; fewer take the smallest λ

	// Once a λ costs this many times as much as a larger one, the networks
	// have begun to overfit, and the smaller values are not tried.
	clearlyWorse = 1.1

	// Data of up to this many numbers is cheap to copy, so that each core can
	// run a trial of its own. Larger data keeps all cores busy with one.
	smallData = 1 << 20
)

// A Trial is how one λ did. Its costs leave out the penalty, and are means over the folds.
type Trial struct {
	Lambda         float64
	TrainingCost   float64 // on the examples that the networks were trained on
	ValidationCost float64 // on the folds
}

// A fold lists all examples: first those to judge, then those to train on,
// and then any that are not used.
type fold struct {
	order           []int
	judged, trained int
}

// makeFolds cuts folds that each have a fifth of every class.
func makeFolds(classes []int, seed uint64) (folds []fold) {
	examples := shuffleByClass(classes, seed)
	foldOf := slices.Repeat([]int{-1}, len(classes))

	// The only example of a class cannot be judged, since nothing would teach it.
	counts := make([]int, slices.Max(classes)+1)
	for _, class := range classes {
		counts[class]++
	}
	dealt := 0
	for _, i := range examples {
		if counts[classes[i]] > 1 {
			foldOf[i] = dealt % foldCount
			dealt++
		}
	}
	if dealt < leastToSplit {
		return nil
	}

	for k, judged := 0, 0; k < foldCount && judged < enoughJudged; k++ {
		held := slices.DeleteFunc(slices.Clone(examples), func(i int) bool { return foldOf[i] != k })
		rest := slices.DeleteFunc(slices.Clone(examples), func(i int) bool { return foldOf[i] == k })
		unused, trained := pick(rest, classes, max(0, 1-enoughTrained/float64(len(rest))))
		folds = append(folds, fold{slices.Concat(held, trained, unused), len(held), len(trained)})
		judged += len(held)
	}
	return folds
}

// chooseLambda sets t.lambda, and records the trials in result. It returns the
// best network that it trained on the way, if any, in case there is no time for a better one.
func (t *trainer) chooseLambda(ctx context.Context, result *Result) (best *network.Network, err error) {
	lambdas := slices.Clone(t.opt.Lambdas)
	if len(lambdas) == 0 {
		lambdas = []float64{0.001, 0.01, 0.1, 1, 10}
	}
	if !matrix.Finite(lambdas...) || slices.Min(lambdas) < 0 {
		return nil, fmt.Errorf("lambda must be 0 or more, not %v", lambdas)
	}
	slices.Sort(lambdas)
	if t.lambda = lambdas[0]; len(lambdas) == 1 {
		return nil, nil
	}
	folds := makeFolds(t.Classes, t.opt.Seed)
	if result.Folds = len(folds); len(folds) == 0 {
		if t.opt.Sweep {
			return nil, fmt.Errorf("a sweep of λ needs %d examples or more to cross-validate; leave it out", leastToSplit)
		}
		return nil, nil
	}
	slices.Reverse(lambdas)
	outcomes, stop := t.startTrials(ctx, lambdas, folds)
	defer stop()

	lowest, turned := 0.0, false
	for l, lambda := range lambdas {
		if t.opt.Trying != nil {
			t.opt.Trying(lambda)
		}
		trial, net := Trial{Lambda: lambda}, (*network.Network)(nil)
		for k := range folds {
			o := <-outcomes[l*len(folds)+k]
			if o.err != nil {
				return nil, o.err
			}
			net = cmp.Or(net, o.net)
			trial.TrainingCost += o.training / float64(len(folds))
			trial.ValidationCost += o.validation / float64(len(folds))
		}
		if best == nil || trial.ValidationCost < lowest && !turned {
			best, lowest, t.lambda = net, trial.ValidationCost, lambda
		}
		if ctx.Err() != nil {
			break
		}
		result.Trials = append(result.Trials, trial)
		if turned = turned || trial.ValidationCost > clearlyWorse*lowest; turned && !t.opt.Sweep {
			break
		}
	}
	return best, nil
}

// An outcome is a network trained with one λ and without one fold, and its costs.
type outcome struct {
	net                  *network.Network
	training, validation float64
	err                  error
}

// startTrials trains for each λ and each fold in turn, on several cores if the
// data is small. Each outcome has a channel of its own, so the order in which
// they finish does not matter. Once stop returns, t.X and t.y are as they were.
func (t *trainer) startTrials(ctx context.Context, lambdas []float64, folds []fold) (outcomes []chan outcome, stop func()) {
	outcomes = make([]chan outcome, len(lambdas)*len(folds))
	waiting := make(chan int, len(outcomes))
	for n := range outcomes {
		outcomes[n] = make(chan outcome, 1)
		waiting <- n
	}
	close(waiting)

	examples := [][2]matrix.Dense{{t.X, t.y}} // for each worker
	if t.X.Rows()*(t.X.Cols()+t.y.Cols()) <= smallData {
		for range min(runtime.GOMAXPROCS(0), len(outcomes)) - 1 {
			examples = append(examples, [2]matrix.Dense{t.X.Clone(), t.y.Clone()})
		}
	}
	trials, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	var workers sync.WaitGroup
	for _, own := range examples {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for n := range waiting {
				select {
				case <-stopped:
					return
				default:
					outcomes[n] <- t.try(trials, own[0], own[1], lambdas[n/len(folds)], folds[n%len(folds)])
				}
			}
		}()
	}
	return outcomes, func() { close(stopped); cancel(); workers.Wait() }
}

// try trains a network without one fold, and judges it on that fold. It moves
// the rows of x and y to do so, which needs no copy, and then puts them back.
func (t *trainer) try(ctx context.Context, x, y matrix.Dense, lambda float64, f fold) outcome {
	back := make([]int, len(f.order))
	for i, from := range f.order {
		back[from] = i
	}
	for _, m := range []matrix.Dense{x, y} {
		reorder(m, f.order)
		defer reorder(m, back)
	}
	net, end := t.start.Clone(), f.judged+f.trained
	// Ranking the values of λ needs no exact minimum. But one wrong example among m
	// gives slopes of only about 1/m, and a rare class must still count.
	tolerance := min(1e-4, 0.3/float64(f.trained))
	options := network.Options{Lambda: lambda, Iterations: min(trialIterations, t.opt.Iterations), Tolerance: tolerance}
	result, err := net.Train(ctx, x.RowRange(f.judged, end), y.RowRange(f.judged, end), options)
	if err != nil {
		return outcome{err: err}
	}
	validation := net.Objective(x.RowRange(0, f.judged), y.RowRange(0, f.judged), 0)(net.Weights, make([]float64, len(net.Weights)))
	return outcome{net, result.Cost - net.Penalty(f.trained, lambda), validation, nil}
}
