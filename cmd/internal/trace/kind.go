package trace

import (
	"bytes"
	"crypto/sha256"
	"io"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// FileKind is the kind of file that a new trace may replace at path: an earlier
// trace that nobody has changed. Tracing its inputs again gives the same bytes.
func FileKind(path string) cli.Kind {
	return cli.Kind{Name: "an unchanged trace", Holds: func(r io.ReadSeeker) bool {
		old, again := sha256.New(), sha256.New()
		t, ok := retrace(path)
		if !ok || t.Write(again, path) != nil {
			return false
		}
		_, err := io.Copy(old, r)
		return err == nil && bytes.Equal(old.Sum(nil), again.Sum(nil))
	}}
}

func retrace(path string) (Trace, bool) {
	file, err := Read(path)
	if err != nil {
		return Trace{}, false
	}
	get := func(name string) (m matrix.Dense) {
		if slices.Contains(file.Names, name) {
			m, _ = file.Matrix(name)
		}
		return m
	}
	var thetas []matrix.Dense
	for l := 0; slices.Contains(file.Names, model.ThetaName(l)); l++ {
		thetas = append(thetas, get(model.ThetaName(l)))
	}
	x, labels, lambda := get("X"), get("y").Flat(), get("lambda").Flat()
	net, err := network.FromThetas(thetas...)
	if err != nil || x.Cols() != net.Sizes[0] || len(labels) != x.Rows() || len(lambda) != 1 {
		return Trace{}, false
	}
	net.Loss, _ = file.Loss()
	y := matrix.New(x.Rows(), net.Sizes[len(net.Sizes)-1])
	for i, label := range labels {
		for k := range y.Cols() {
			if label == float64(k+1) {
				y.Set(i, k, 1)
			}
		}
	}
	t, err := Run(net, x, y, lambda[0])
	return t, err == nil
}
