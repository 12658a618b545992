package main

// A trained map as text, as a picture and as CSV.

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/backprop-go/backprop/cmd/internal/cli"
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

// portrait returns the tiles that show the prototypes: one for each unit if
// the features are pixels, or else one for each feature, with a pixel a unit.
func portrait(s som, data model.Layout, scale model.Scale, pictures bool) (tiles matrix.Dense, layout grid.Layout, caption string) {
	if pictures {
		tiles = matrix.New(s.w.Rows(), s.w.Cols())
		for u := range tiles.Rows() {
			for j, v := range s.w.Row(u) {
				tiles.Set(u, j, scale.Offset[j]+scale.Unit[j]*v)
			}
		}
		height, width := data.Picture()
		return tiles, grid.Layout{Height: height, Width: width, Columns: s.cols}, "each unit's prototype"
	}

	tiles = matrix.New(s.w.Cols(), s.w.Rows())
	for u := range s.w.Rows() {
		row, col := s.place(u)
		for j, v := range s.w.Row(u) {
			tiles.Set(j, col*s.rows+row, v)
		}
	}
	caption = "each feature across the map, light where it is high"
	if data.Named() {
		caption += ": " + cli.List(data.FeatureNames())
	}
	return tiles, grid.Layout{Height: s.rows, Width: s.cols}, caption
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
