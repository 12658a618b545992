package tour

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
	"github.com/backprop-go/backprop/network/model"
)

// CourseWeights is the name under which the course publishes its weights.
const CourseWeights = "PRML_NN_weights.mat"

// knownWeights are weights whose costs on the course's digits, at λ = 0 and
// λ = 1, were computed in NumPy.
type knownWeights struct {
	name  string
	costs [2]float64
}

// known is keyed by a hash of the weights, not of the file. So a copy that another
// program has saved is recognised, and an altered one is not.
var known = map[string]knownWeights{
	"fa3969a9ca7902a6526709b6bb663977": {"the course's weights", [2]float64{0.287629, 0.383770}},
	"e1462c80dfdbd7541ec45a5d28cb2497": {"the built-in weights", [2]float64{0.114416, 0.300605}},
}

func fingerprint(net *network.Network) string {
	var bytes []byte
	for _, w := range net.Weights {
		bytes = binary.LittleEndian.AppendUint64(bytes, math.Float64bits(w))
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(bytes))
}

// findWeights returns the path of the course's weights, or "".
func findWeights() string {
	for _, path := range []string{CourseWeights, filepath.Join("testdata", CourseWeights)} {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// loadWeights returns the network saved at path, or the built-in one for "".
func loadWeights(path string) (*network.Network, error) {
	if path == "" {
		return network.FromThetas(digits.Weights()...)
	}
	m, err := dataset.LoadModel(path)
	if err != nil {
		return nil, err
	}
	if m.Layout.Features() != digits.Features || !slices.Equal(m.Labels, dataset.DigitsModel().Labels) {
		return nil, fmt.Errorf("%s: this network takes %d features to the labels %s, but the tour needs 400 features and the labels 1 to 10",
			path, m.Layout.Features(), cli.List(m.Labels))
	}
	net := m.Network()
	net.Loss = network.CrossEntropy // the exercise's cost, however they were trained
	return net, nil
}

// loadData returns the examples at path, or the built-in ones for "", and
// reports whether they are the course's.
func loadData(path string) (data model.Data, course bool, err error) {
	builtIn, err := dataset.LoadOrDigits(nil, dataset.Options{})
	if path == "" || err != nil {
		return builtIn, true, err
	}
	if data, err = dataset.Load(path, dataset.Options{Model: dataset.DigitsModel()}); err != nil {
		return data, false, err
	}
	if !matrix.Finite(data.X.Flat()...) {
		return data, false, fmt.Errorf("%s: some pixels are missing; fill them in", path)
	}
	// The course's own file differs from ours only by rounding.
	alike := func(a, b float64) bool { return math.Abs(a-b) <= 1e-7 }
	return data, slices.Equal(data.Classes, builtIn.Classes) && slices.EqualFunc(data.X.Flat(), builtIn.X.Flat(), alike), nil
}
