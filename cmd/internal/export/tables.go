package export

// The constant arrays of an export, and their size.

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// A table is a constant array in the file.
type table struct {
	Name, Type string // the type is C's
	values     []float64
	columns    int // 0 if it has one dimension
	Comment    string
}

var typeBytes = map[string]int{"int8_t": 1, "int16_t": 2, "int32_t": 4, "float": 4}

// Shape returns the table's dimensions, such as [400][25].
func (t table) Shape() string {
	if t.columns == 0 {
		return fmt.Sprintf("[%d]", len(t.values))
	}
	return fmt.Sprintf("[%d][%d]", len(t.values)/t.columns, t.columns)
}

// featureTables returns the tables that turn features into the network's inputs.
func (e *Export) featureTables(f File) []table {
	all := []table{{"mean", "float", e.mean, 0, "Each feature's mean, which fills a gap."}}
	if step := float64(e.meanStep(f)); step != 0 {
		all[0] = table{"mean", "int16_t", nil, 0, fmt.Sprintf("Each pixel's mean, which fills a gap, as a multiple of %e.", step)}
		for _, mean := range e.mean {
			all[0].values = append(all[0].values, math.Round(mean/step))
		}
	}
	if e.centred() {
		all = append(all, table{"offset", "float", e.offset, 0, "What is subtracted from each feature, so that rounding loses less of it."})
	}
	if e.integer {
		all = append(all, table{"gain", "float", e.gain, 0, "What each feature is multiplied by, so that its range fits from −127 to 127."})
	}
	return all
}

// layerTables returns the tables of the network itself.
func (e *Export) layerTables() (all []table) {
	weight, sum := "float", "float"
	if e.integer {
		weight, sum = "int8_t", "int32_t"
	}
	for l, layer := range e.layers {
		n, theta := strconv.Itoa(l+1), "Θ"+superscript(l+1)
		all = append(all,
			table{"bias" + n, sum, layer.bias, 0, fmt.Sprintf("Column 0 of %s: the bias of each unit in layer %d.", theta, l+2)},
			table{"theta" + n, weight, layer.theta.Flat(), len(layer.bias),
				fmt.Sprintf("The rest of %s, transposed: [j][i] is the weight from unit j of layer %d to unit i of layer %d.", theta, l+1, l+2)})
		if e.integer {
			all = append(all, table{"scale" + n, sum, layer.scale, 0, fmt.Sprintf("What each sum in layer %d is multiplied by, to give 2³²·z.", l+2)})
		}
	}
	if e.integer && len(e.layers) > 1 {
		all = append(all, table{"g", "int16_t", sigmoidTable[:], 0, "16384·g(z) for z = −8, −7⅞, …, 8. The ends also stand for every z beyond them."})
	}
	return all
}

// centred reports whether any feature has an offset.
func (e *Export) centred() bool {
	return slices.ContainsFunc(e.offset, func(mu float64) bool { return mu != 0 })
}

// meanStep returns the unit in which f holds the means as 16-bit integers, or 0
// if it holds them as floats. Pixels share one unit, so 16 bits are plenty.
func (e *Export) meanStep(f File) float32 {
	if f.Go || f.Pixels == nil || e.centred() {
		return 0
	}
	return float32(max(slices.Max(e.mean), -slices.Min(e.mean)) / 32000)
}

// A Size is a number of bytes of constant tables, and of variables.
type Size struct{ Flash, RAM int }

// Sizes returns what one prediction needs, with its input and without its code.
// For an integer export, that is split between the network and NAME_quantize.
func (e *Export) Sizes(f File) (net, quantize Size) {
	input := &net
	if e.integer {
		input, net.RAM = &quantize, len(e.mean)
	}
	input.RAM += 4 * len(e.mean)
	for _, t := range e.featureTables(f) {
		input.Flash += typeBytes[t.Type] * len(t.values)
	}
	for _, t := range e.layerTables() {
		net.Flash += typeBytes[t.Type] * len(t.values)
	}
	for _, label := range e.model.Labels {
		net.Flash += 4 + len(label) + 1 // a pointer, the text and a zero
	}
	for _, layer := range e.layers {
		net.RAM += 4 * len(layer.bias)
	}
	return net, quantize
}
