package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
)

// tracePicture prints the value of every unit of a model of digits, for one picture.
func tracePicture(w io.Writer, pictures pictureReader, pixels []float64) error {
	features := pictures.features(pixels)
	label, score, err := pictures.model.Predict(features)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "Input: the picture as %d×%[1]d pixels\n", digits.Side)
	const inks = " .:+*#@"
	edge := "  +" + strings.Repeat("--", digits.Side) + "+\n"
	fmt.Fprint(w, edge)
	for row := range digits.Side {
		text := ""
		for column := range digits.Side {
			ink := max(0, min(1, pixels[column*digits.Side+row]))
			text += strings.Repeat(string(inks[int(ink*float64(len(inks)-1)+0.5)]), 2) // a character is twice as tall as wide
		}
		fmt.Fprintf(w, "  |%s|\n", text)
	}
	fmt.Fprint(w, edge)

	pass := pictures.model.Network().Forward(features)
	last := len(pass.A) - 1
	for l := 1; l < last; l++ {
		fmt.Fprintf(w, "\nHidden layer %d: the activation of each unit, by equations (3) and (4)\n", l)
		var cells []string
		for j, a := range pass.A[l] {
			cells = append(cells, fmt.Sprintf("%4d %.2f %-8s", j+1, a, bar(a, 8)))
		}
		for row := range slices.Chunk(cells, 4) {
			fmt.Fprintln(w, strings.TrimRight(strings.Join(row, ""), " "))
		}
	}
	fmt.Fprint(w, "\nOutput: the score of each digit\n")
	for class, name := range pictures.model.Labels {
		h := network.Score(pass.Z[last], class)
		fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf("%4s %.4f %s", digitName(name), h, bar(h, 40)), " "))
	}
	fmt.Fprintf(w, "\nThe answer is %s, with a score of %.4f.\n", digitName(label), score)
	return nil
}

// bar returns a bar for a value from 0 to 1.
func bar(value, length float64) string { return strings.Repeat("█", int(math.Round(value*length))) }
