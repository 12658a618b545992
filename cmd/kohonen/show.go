package main

// A trained map as text, as a picture and as CSV.

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/plot"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/matrix/grid"
	"github.com/backprop-go/backprop/network/model"
)

// printLabels prints the name of each unit's class, in its place on the grid.
func printLabels(w io.Writer, s som, labels []int, names []string) {
	table := tabwriter.NewWriter(w, 0, 0, 1, ' ', 0)
	for u, class := range labels {
		name, end := "·", "\t"
		if class != unlabelled {
			name = cli.Safe(names[class])
		}
		if _, col := s.place(u); col == s.cols-1 {
			end = "\n"
		}
		fmt.Fprint(table, name, end)
	}
	table.Flush()
}

// prototypes returns each unit's prototype in the user's own units, one a row.
func prototypes(s som, scale model.Scale) matrix.Dense {
	w := s.w.Clone()
	for u := range w.Rows() {
		for j, v := range w.Row(u) {
			w.Set(u, j, scale.Offset[j]+scale.Unit[j]*v)
		}
	}
	return w
}

// mostTiles is the most features that featureMaps draws.
const mostTiles = 400

// featureMaps draws a named tile for each feature. A tile has a pixel for each
// unit, which shows the value of that feature in the unit's prototype.
func featureMaps(s som, prototypes matrix.Dense, names []string) *plot.Picture {
	title := fmt.Sprintf("Each feature across the %d×%d map", s.rows, s.cols)
	if len(names) > mostTiles {
		names, title = names[:mostTiles], fmt.Sprintf("The first %d of %d features", mostTiles, len(names))
	}
	var tiles []plot.Tile
	for j, name := range names {
		values := make([]float64, prototypes.Rows())
		for u := range values {
			row, col := s.place(u)
			values[col*s.rows+row] = prototypes.At(u, j)
		}
		tiles = append(tiles, plot.Tile{Values: values, Caption: []string{name, fmt.Sprintf("%.4g to %.4g", slices.Min(values), slices.Max(values))}})
	}
	columns := max(4, int(math.Ceil(math.Sqrt(float64(len(tiles))))))
	return plot.Tiles(title, "Black is the lowest value, and white the highest.", tiles, grid.Layout{Height: s.rows, Width: s.cols, Columns: columns})
}

const unitsHeader = "example,unit,row,column"

var unitsKind = cli.Kind{Name: "a table that -units wrote", Holds: func(r io.ReadSeeker) bool {
	header, _, _ := bufio.NewReader(r).ReadLine()
	return strings.TrimSuffix(string(header), ",label") == unitsHeader
}}

// writeUnits saves a CSV row for each example. All numbers count from 1.
func writeUnits(file *cli.Output, s som, winners []int, set model.Data) error {
	return file.Write(func(w io.Writer) error {
		table := csv.NewWriter(w)
		record := strings.Split(unitsHeader, ",")
		if set.Classes != nil {
			record = append(record, "label")
		}
		table.Write(record)
		for i, u := range winners {
			row, col := s.place(u)
			for k, n := range []int{i, u, row, col} {
				record[k] = strconv.Itoa(n + 1)
			}
			if set.Classes != nil {
				record[4] = cli.SafeCell(set.Labels[set.Classes[i]])
			}
			table.Write(record)
		}
		table.Flush()
		return table.Error()
	})
}
