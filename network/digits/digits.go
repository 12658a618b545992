// Package digits holds the exercise's handwritten digits, and a network that
// has learnt them.
//
// They come from the MNIST database, by Yann LeCun, Corinna Cortes and
// Christopher Burges (CC BY-SA 3.0). The course took the first 500 training
// images of each digit and shrank them from 28×28 to 20×20 pixels. This
// package embeds those originals and shrinks them in the same way, so it
// gives the course's X without the course's file.
//
// The course counts from 1 and so gives the digit 0 the label 10. A class is
// the label minus one: classes 0 to 8 are the digits 1 to 9, and class 9 is 0.
package digits

import (
	"bytes"
	"compress/gzip"
	"embed"
	"io"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
)

const (
	Side     = 20          // of a picture, in pixels
	Features = Side * Side // its pixels, column by column: about 0 for paper and 1 for ink
	Classes  = 10
	RawSide  = 28 // of an MNIST image
)

// CourseWeightsURL is where the course publishes its own trained weights.
// They have no licence, so they are not embedded, and nothing here fetches them.
const CourseWeightsURL = "https://raw.githubusercontent.com/fredqi/fredqi.github.io/c99b51c42e74e972795e02418adaf981ce0310be/teaching/PRML/PRML_NN_weights.mat"

//go:embed data/*.gz data/weights.mat
var files embed.FS

// Training returns the course's 5000 examples, one a row, and their classes.
func Training() (x matrix.Dense, classes []int) { return load("train", 5000) }

// Test returns MNIST's 10,000 test examples, one a row, and their classes.
func Test() (x matrix.Dense, classes []int) { return load("t10k", 10000) }

// Sample returns the first 200 test examples. It is about 50 times as quick as Test.
func Sample() (x matrix.Dense, classes []int) { return load("t10k", 200) }

// Weights returns Θ⁽¹⁾ (25×401) and Θ⁽²⁾ (10×26), which this project trained on
// the 5000 examples at λ = 1. They are not the course's weights.
func Weights() []matrix.Dense {
	var thetas []matrix.Dense
	for _, v := range must(mat5.Read(bytes.NewReader(must(files.ReadFile("data/weights.mat"))))) {
		thetas = append(thetas, must(v.Matrix()))
	}
	return thetas
}

// Digit returns the digit that a class stands for.
func Digit(class int) int { return (class + 1) % Classes }

func load(part string, count int) (matrix.Dense, []int) {
	images, labels := open(part+"-images", 16), open(part+"-labels", 8)
	x, classes := matrix.New(count, Features), make([]int, count)
	s, image, raw := newShrinker(), matrix.New(RawSide, RawSide), make([]byte, RawSide*RawSide)
	for i := range count {
		must(io.ReadFull(images, raw))
		pixels := image.Flat()
		for j, ink := range raw {
			pixels[j] = float64(ink) / 255
		}
		s.shrink(x.Row(i), image)
	}
	for i, digit := range must(io.ReadAll(labels))[:count] {
		classes[i] = (int(digit) + Classes - 1) % Classes
	}
	return x, classes
}

// open returns what follows the header of one of the embedded IDX files.
func open(name string, header int64) io.Reader {
	r := must(gzip.NewReader(bytes.NewReader(must(files.ReadFile("data/" + name + ".gz")))))
	must(io.CopyN(io.Discard, r, header))
	return r
}

// must is for reading the embedded files, which fails only in a broken build.
func must[T any](value T, err error) T {
	if err != nil {
		panic("digits: the embedded data is damaged: " + err.Error())
	}
	return value
}
