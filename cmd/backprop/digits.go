package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/digits"
)

func runDigits(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop digits", "-o DIR", `Write the built-in digits and network as MAT-files, for Octave, SciPy or your own
code. A file that is there already is replaced only by an exact copy.`)
	folder := flags.String("o", "", "the `folder` to write in, which is made if need be")
	if _, err := flags.Operands(env, args, 0, 0); err != nil {
		return err
	}
	if *folder == "" {
		return cli.Usage("name the folder to write in, as in -o digits")
	}
	files := []struct {
		path, about string
		write       func(io.Writer) error
	}{
		{filepath.Join(*folder, "PRML_NN_data.mat"), "X and y, the course's 5000 digits", examplesWriter(digits.Training)},
		{filepath.Join(*folder, "digits_test.mat"), "X and y, MNIST's 10,000 test digits", examplesWriter(digits.Test)},
		{filepath.Join(*folder, "digits_model.mat"), "a 400-25-10 network trained on the 5000", dataset.DigitsModel().Write},
	}
	if err := os.MkdirAll(*folder, 0o777); err != nil {
		return fmt.Errorf("%w; give -o another folder", err)
	}
	outputs := make([]*cli.Output, len(files))
	for i, file := range files {
		var err error
		if outputs[i], err = cli.NewOutput(file.path, copyOf(file.write)); err != nil {
			return err
		}
	}
	for i, file := range files {
		if err := outputs[i].Write(file.write); err != nil {
			return err
		}
		fmt.Fprintf(env.Stdout, "%s: %s\n", cli.Safe(file.path), file.about)
	}
	return nil
}

// copyOf returns the kind of the files that hold exactly what write produces.
// Any other file of that name may be the user's own work, and must not be replaced.
func copyOf(write func(io.Writer) error) cli.Kind {
	return cli.Kind{Name: "what this command writes", Holds: func(r io.ReadSeeker) bool {
		theirs, ours := sha256.New(), sha256.New()
		_, err := io.Copy(theirs, r)
		return err == nil && write(ours) == nil && bytes.Equal(theirs.Sum(nil), ours.Sum(nil))
	}}
}

// examplesWriter writes digits as the course does: y is a column of bytes from 1 to 10.
func examplesWriter(load func() (matrix.Dense, []int)) func(io.Writer) error {
	return func(w io.Writer) error {
		x, classes := load()
		y := make([]uint8, len(classes))
		for i, class := range classes {
			y[i] = uint8(class + 1)
		}
		return mat5.Write(w, mat5.File{{Name: "X", Array: mat5.NewMatrix(x)}, {Name: "y", Array: mat5.NewUint8(len(y), 1, y)}}, false)
	}
}
