package export

// How a network becomes integers. Each unit adds up its 8-bit weights times
// its inputs in 32 bits. That sum times the unit's scale is z, in 64 bits.

import (
	"cmp"
	"math"
	"slices"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// The integers that stand for 1. The template c.tmpl has the same ones.
const (
	zOne = 1 << 32 // in z
	aOne = 1 << 14 // in a hidden unit's activation
)

// quantized returns e with integer weights, tried on the examples x.
//
// A wide range for a feature keeps its outliers, and a narrow one keeps its
// detail. Either may matter more, so this tries limits of ∞, 8, 4 and 2 of the
// features' units, and takes the first that agrees most with the wanted classes.
func (e *Export) quantized(x matrix.Dense, unit []float64, wanted []int) (best *Export, err error) {
	reach, means := e.reach(x, unit), e.meanInputs(x)
	for _, limit := range []float64{math.MaxFloat32, 8, 4, 2} {
		q := *e
		for j, r := range reach {
			r = cmp.Or(min(r, limit*unit[j]), math.Abs(e.offset[j]), 1) // a constant has no unit
			if !fits(127 / r) {
				return nil, e.unfit(j)
			}
			q.gain = append(q.gain, float64(float32(127/r)))
		}
		if best != nil && slices.Equal(q.gain, best.gain) {
			continue
		}
		q.layers = []layer{e.layers[0].quantized(q.gain, means[0], -math.MinInt8)}
		for l := 1; l < len(e.layers); l++ {
			gain := slices.Repeat([]float64{aOne}, len(means[l]))
			q.layers = append(q.layers, e.layers[l].quantized(gain, means[l], aOne))
		}
		if q.try(q.forwardInteger, x, wanted); best == nil || q.Agreed > best.Agreed {
			best = &q
		}
	}
	return best, nil
}

// reach returns each feature's largest distance from its offset. So that a few
// examples cannot make it too small, it is at least one unit, or three
// standard deviations for a standardised feature.
func (e *Export) reach(x matrix.Dense, unit []float64) []float64 {
	reach := slices.Clone(unit)
	for j, mu := range e.offset {
		if mu != 0 {
			reach[j] *= 3
		}
	}
	for i := range x.Rows() {
		for j, v := range x.Row(i) {
			reach[j] = max(reach[j], math.Abs(v-e.offset[j]))
		}
	}
	return reach
}

// meanInputs returns the mean of each layer's inputs, over up to 256 of the examples x.
func (e *Export) meanInputs(x matrix.Dense) (means [][]float64) {
	for _, layer := range e.layers {
		means = append(means, make([]float64, layer.theta.Rows()))
	}
	net, count := e.model.Network(), min(x.Rows(), 256)
	for i := range count {
		a := net.Forward(x.Row(int(int64(i) * int64(x.Rows()) / int64(count)))).A
		for l, mean := range means {
			for j := range mean {
				mean[j] += a[l][j] / float64(count)
			}
		}
	}
	for j, mu := range e.offset {
		means[0][j] -= mu
	}
	return means
}

// quantized returns l with weights of 8 bits and biases of 32. Each input has
// the given mean, and arrives times its gain, with a size of at most top.
func (l layer) quantized(gain, mean []float64, top float64) layer {
	q := layer{theta: matrix.New(len(gain), len(l.bias)), bias: make([]float64, len(l.bias))}
	weights := make([]float64, len(gain))
	for i, bias := range l.bias {
		largest := 0.0
		for j := range weights {
			weights[j] = l.theta.At(j, i) / gain[j] * zOne
			largest = max(largest, math.Abs(weights[j]))
		}

		// Take the finest scale at which the weights fit in 8 bits. Then double
		// it until the sum fits in 32, even if every input is as large as can be
		// and has its weight's sign. So no input can make the sum overflow.
		scale := max(math.Ceil(largest/127), 1)
		for ; ; scale *= 2 {
			worst, lost := 0.0, 0.0
			for j, w := range weights {
				near := math.Round(w / scale)
				q.theta.Set(j, i, near)
				worst += math.Abs(near) * top
				lost += (w/scale - near) * mean[j] * gain[j]
			}
			q.bias[i] = math.Round(bias*zOne/scale + lost) // it makes up what rounding loses on average
			if worst+math.Abs(q.bias[i]) <= math.MaxInt32 {
				break
			}
		}

		// The product of two 32-bit numbers cannot overflow 64 bits. A hidden
		// unit that needs a larger scale jumps from 0 to 1 with this one too.
		q.scale = append(q.scale, min(scale, math.MaxInt32))
	}
	return q
}

// forwardInteger returns the last layer's z, as an export with -int8 computes it.
func (e *Export) forwardInteger(x []float64) (z []float64) {
	a := func(j int) int32 {
		v := float32((float32(x[j]) - float32(e.offset[j])) * float32(e.gain[j]))
		return int32(min(max(v, -127), 127)+127.5) - 127
	}
	for _, layer := range e.layers {
		sum := sums(layer, a)
		z = z[:0]
		for i, scale := range layer.scale {
			z = append(z, float64(sum[i])*scale/zOne)
		}
		a = func(j int) int32 { return sigmoidInteger(int64(min(max(z[j], -8), 8) * zOne)) }
	}
	return z
}

// sigmoidTable holds g(z) for z = −8, −7⅞, …, 8. Its ends are 0 and 1 exactly,
// because they also stand for every z beyond them.
var sigmoidTable = func() (g [129]float64) {
	for k := 1; k < 128; k++ {
		g[k] = math.Round(aOne * network.Sigmoid(float64(k-64)/8))
	}
	g[128] = aOne
	return g
}()

// sigmoidInteger returns g(z) for a z from −8 to 8, as the export computes it.
func sigmoidInteger(z int64) int32 {
	place := int32((z + 8*zOne) >> 21)
	k, part := place/256, place%256
	low, high := int32(sigmoidTable[k]), int32(sigmoidTable[min(k+1, 128)])
	return low + (high-low)*part/256
}
