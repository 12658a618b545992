// Hopfield stores a few pictures in a Hopfield network, corrupts them, and
// lets the network recall them. Run "hopfield -h" for its flags.
package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/picture"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
	"github.com/backprop-go/backprop/network/digits"
)

const about = `Stores PNG or JPEG pictures, or else five built-in digits, as patterns of 20×20
pixels. Then it corrupts each, recalls it, and draws the three side by side.
The exit status is 1 unless every pattern comes back exactly.`

func main() { cli.Main("hopfield", run) }

func run(env cli.Env, args []string) error {
	flags := cli.NewFlags("hopfield", "[PICTURE...]", about)
	noise := flags.Float64("noise", 0.1, "the `fraction` of pixels to flip")
	seed := flags.Uint64("seed", 1, "seed for the noise and the order of updates")
	output := flags.String("o", plot.Folder+"/hopfield.png", "the `file` to draw in, .png, .pgm or .svg")
	files, err := flags.Operands(env, args, 0, math.MaxInt)
	if err != nil {
		return err
	}
	if !(*noise >= 0 && *noise <= 1) {
		return cli.Usage(fmt.Sprintf("-noise is %v; it must be a fraction from 0 to 1, such as 0.2", *noise))
	}
	drawing, err := plot.NewFile("-o", *output, plot.Still, files...)
	if err != nil {
		return err
	}
	names, patterns, err := load(files)
	if err != nil {
		return err
	}

	m, random := store(patterns), rand.New(rand.NewPCG(*seed, 0))
	flips := int(math.Round(*noise * digits.Features))
	fmt.Fprintf(env.Stdout, "Flipping %d of the %d pixels in each pattern.\n\n", flips, digits.Features)
	var tiles [][]float64
	recalled := 0
	for p, name := range names {
		stored := patterns.Row(p)
		corrupted := corrupt(stored, flips, random)
		s := slices.Clone(corrupted)
		energies := m.recall(s, random)
		verdict := "recalled"
		if wrong := differences(s, stored); wrong > 0 {
			verdict = fmt.Sprintf("FAILED, %d of %d pixels wrong", wrong, len(s))
			for q, other := range names {
				if differences(s, patterns.Row(q)) == 0 {
					verdict += ", because it settled on " + cli.Safe(other)
					break
				}
			}
		} else {
			recalled++
		}
		fmt.Fprintf(env.Stdout, "%s: %s; energy %.1f", cli.Safe(name), verdict, energies[0])
		for _, e := range energies[1:] {
			fmt.Fprintf(env.Stdout, " → %.1f", e)
		}
		fmt.Fprintln(env.Stdout)
		tiles = append(tiles, stored, corrupted, s)
	}

	shades := matrix.FromRows(tiles...)
	for i, v := range shades.Flat() {
		shades.Flat()[i] = max(v, 0) // paper becomes grey, so that the black lines between the tiles show
	}
	if err := drawing.WriteGrid(shades, grid.Layout{Height: digits.Side, Width: digits.Side, Columns: 3}); err != nil {
		return err
	}
	fmt.Fprintf(env.Stdout, "\nRecalled %d of %d exactly.\n", recalled, len(names))
	fmt.Fprintf(env.Stdout, "%s shows them stored, corrupted and recalled.\n", cli.Safe(*output))
	if recalled < len(names) {
		return fmt.Errorf("%d of %d recalls failed; try less -noise, or fewer pictures that differ more", len(names)-recalled, len(names))
	}
	return nil
}

// load returns the patterns in the files, one a row, with +1 for ink and −1
// for paper. With no files it takes the first training example of 1 to 5.
func load(files []string) (names []string, patterns matrix.Dense, err error) {
	var pictures [][]float64
	for _, file := range files {
		pixels, err := read(file)
		if err != nil {
			return nil, patterns, err
		}
		names, pictures = append(names, file), append(pictures, pixels)
	}
	if len(files) == 0 {
		x, classes := digits.Training()
		for class := range 5 {
			names = append(names, fmt.Sprint("digit ", digits.Digit(class)))
			pictures = append(pictures, x.Row(slices.Index(classes, class)))
		}
	}
	patterns = matrix.FromRows(pictures...)
	for i, ink := range patterns.Flat() {
		patterns.Flat()[i] = math.Copysign(1, ink-0.4) // the threshold is below ½, to keep thin strokes
	}
	return names, patterns, nil
}

func read(path string) ([]float64, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	pixels, err := picture.Pattern(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return pixels, nil
}

// corrupt returns a copy of pattern in which the given number of random units are flipped.
func corrupt(pattern []float64, flips int, random *rand.Rand) []float64 {
	s := slices.Clone(pattern)
	for _, i := range random.Perm(len(s))[:flips] {
		s[i] = -s[i]
	}
	return s
}

// differences counts the pixels in which two patterns differ.
func differences(a, b []float64) int {
	count := 0
	for i := range a {
		if a[i] != b[i] {
			count++
		}
	}
	return count
}
