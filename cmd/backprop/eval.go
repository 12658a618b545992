package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/dataset"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/model"
)

// mostConfused is the most classes that eval makes a confusion matrix for.
const mostConfused = 1 << 12

func runEval(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop eval", "MODEL [DATA]", `Print a model's cost, accuracy and confusion matrix on a file with labels, or
on the built-in digits.`)
	options, lambda := dataset.Options{Remark: env.Remark}, 0.0
	options.AddFlags(flags.FlagSet)
	flags.Func("lambda", "weight `λ` of the penalty in the cost (default 0)", nonNegative(&lambda))
	asJSON := flags.Bool("json", false, "print one JSON object")
	files, err := flags.Operands(env, args, 1, 2)
	if err != nil {
		return err
	}
	m, err := dataset.LoadModel(files[0])
	if err != nil {
		return err
	}
	if len(m.Labels) > mostConfused {
		return fmt.Errorf("%s: %d classes pass the limit of %d in a confusion matrix; use predict", files[0], len(m.Labels), mostConfused)
	}
	options.Model = m
	data, err := dataset.LoadOrDigits(files[1:], options)
	if err != nil {
		return err
	}
	predicted, cost, err := m.Evaluate(data.X, data.Classes)
	if err != nil {
		return err
	}
	net := m.Network()
	if lambda > 0 {
		if cost += net.Penalty(len(predicted), lambda); !matrix.Finite(cost) {
			return errors.New("the penalty overflows; leave out -lambda")
		}
		if m.Scale.Changes() {
			env.Remark("the penalty is on the saved weights, and train's was on those for the scaled features, so the costs differ")
		}
	}

	report := evalReport{
		Examples:  len(predicted),
		Cost:      cost,
		Accuracy:  network.Accuracy(predicted, data.Classes),
		Confusion: confusion(predicted, data.Classes, len(m.Labels)),
	}
	if !*asJSON {
		fmt.Fprintf(env.Stdout, "examples  %d\n", report.Examples)
		fmt.Fprintf(env.Stdout, "cost      %.6f (%s, λ = %v)\n", cost, model.Costs()[net.Loss], lambda)
		fmt.Fprintf(env.Stdout, "accuracy  %.2f%%\n", 100*report.Accuracy)
		fmt.Fprint(env.Stdout, "\nEach row is a true label, and each column a prediction.\n")
		return printConfusion(env.Stdout, report.Confusion, m.Labels)
	}
	numeric := model.Numbers(m.Labels) != nil
	for _, label := range m.Labels {
		text := []byte(label)
		if !numeric {
			text, _ = json.Marshal(label) // a string cannot fail
		}
		report.Labels = append(report.Labels, text)
	}
	return printJSON(env.Stdout, report)
}

type evalReport struct {
	Examples  int               `json:"examples"`
	Cost      float64           `json:"cost"`
	Accuracy  float64           `json:"accuracy"`
	Labels    []json.RawMessage `json:"labels"`    // numbers, or else strings
	Confusion [][]int           `json:"confusion"` // [true class][predicted class]
}

// confusion counts the examples of each true class, by row, that got each prediction, by column.
func confusion(predicted, actual []int, classes int) [][]int {
	counts := make([][]int, classes)
	for k := range counts {
		counts[k] = make([]int, classes)
	}
	for i, class := range actual {
		counts[class][predicted[i]]++
	}
	return counts
}

// printConfusion prints the counts in right-aligned columns, one row at a time.
func printConfusion(w io.Writer, counts [][]int, labels []string) error {
	names, widths, widest := make([]string, len(labels)), make([]int, len(labels)), 0
	for k, label := range labels {
		names[k] = cli.Safe(label)
		widths[k] = screenWidth(names[k])
		widest = max(widest, widths[k])
	}
	for _, row := range counts {
		for k, count := range row {
			if count > 9 {
				widths[k] = max(widths[k], len(strconv.Itoa(count)))
			}
		}
	}
	out := bufio.NewWriterSize(w, 1<<16)
	blanks := strings.Repeat(" ", 2+max(widest, slices.Max(widths)))
	cell := func(text string, width int) {
		out.WriteString(blanks[:2+width-screenWidth(text)])
		out.WriteString(text)
	}
	cell("", widest)
	for k, name := range names {
		cell(name, widths[k])
	}
	for i, row := range counts {
		out.WriteByte('\n')
		cell(names[i], widest)
		for k, count := range row {
			cell(strconv.Itoa(count), widths[k])
		}
	}
	out.WriteByte('\n')
	return out.Flush()
}

// screenWidth returns the number of terminal columns that text takes: two for
// a Chinese, Japanese or Korean character or an emoji, and none for an accent.
func screenWidth(text string) (width int) {
	for _, r := range text {
		switch {
		case r < utf8.RuneSelf:
			width++
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) || r >= 0x1f300:
			width += 2
		case !unicode.In(r, unicode.Mn, unicode.Cf):
			width++
		}
	}
	return width
}
