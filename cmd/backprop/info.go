package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/mat5"
)

// infoValues is how many leading values info shows of each variable.
const infoValues = 8

func runInfo(env cli.Env, args []string) error {
	flags := cli.NewFlags("backprop info", "FILE", "List the variables of a MAT-file, by the names that -x and -y take.")
	asJSON := flags.Bool("json", false, "print one JSON object")
	operands, err := flags.Operands(env, args, 1, 1)
	if err != nil {
		return err
	}
	file, err := cli.ReadMAT(operands[0])
	if err != nil {
		return err
	}
	if *asJSON {
		return printVarsJSON(env.Stdout, file)
	}
	table := tabwriter.NewWriter(env.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "name\ttype\tfirst values, column by column")
	printVars(table, "", file)
	return table.Flush()
}

// printVars prints a row for each variable, and for each field of a 1×1 struct.
func printVars(table io.Writer, prefix string, file mat5.File) {
	for _, v := range file {
		name := prefix + cli.Safe(v.Name)
		fmt.Fprintf(table, "%s\t%s\t%s\n", name, cli.Safe(v.Describe()), preview(v.Array))
		printVars(table, name+".", v.Members())
	}
}

// preview returns as many of the numbers or texts in a as fit on a line, or "-".
func preview(a *mat5.Array) string {
	const width = 48
	values := a.First(infoValues + 1)
	texts, _ := a.Strings() // an error only means that it holds no text
	for _, text := range texts[:min(len(texts), infoValues+1)] {
		values = append(values, fmt.Sprintf("%.*q", width, text))
		if len([]rune(text)) > width {
			values[len(values)-1] += "…"
		}
	}
	if len(values) == 0 {
		return "-"
	}
	line := values[0]
	for k := 1; k < len(values); k++ {
		if k == infoValues || len(line)+len(values[k]) >= width {
			return line + " …"
		}
		line += " " + values[k]
	}
	return line
}

type infoReport struct {
	Vars []infoVariable `json:"vars"`
}

type infoVariable struct {
	Name    string            `json:"name"`
	Class   mat5.Class        `json:"class"`
	Dims    []int             `json:"dims"`
	Complex bool              `json:"complex"`
	Sum     json.RawMessage   `json:"sum,omitzero"`
	First   []json.RawMessage `json:"first,omitzero"`
	Logical bool              `json:"logical,omitzero"` // of a sparse array
}

func printVarsJSON(w io.Writer, file mat5.File) error {
	vars := make([]infoVariable, len(file))
	for i, v := range file {
		vars[i] = infoVariable{Name: v.Name, Class: v.Class, Dims: append([]int{}, v.Dims...), Complex: v.Complex}
		if v.Sparse {
			vars[i].Class, vars[i].Logical = "sparse", v.Class == mat5.Logical
		}
		if v.Real() {
			vars[i].Sum = jsonNumber(strconv.FormatFloat(sumSkippingNaN(v.Array), 'g', -1, 64))
			vars[i].First = []json.RawMessage{}
			for _, number := range v.First(infoValues) {
				vars[i].First = append(vars[i].First, jsonNumber(number))
			}
		}
	}
	return printJSON(w, infoReport{vars})
}

// jsonNumber quotes NaN, Inf and -Inf, for which JSON has no numbers.
func jsonNumber(number string) json.RawMessage {
	if !json.Valid([]byte(number)) {
		number = strconv.Quote(strings.TrimPrefix(number, "+"))
	}
	return json.RawMessage(number)
}

// sumSkippingNaN uses Neumaier's summation: it collects the rounding error of
// each addition and adds it at the end. So 1e17 + 1 − 1e17 gives 1, not 0.
func sumSkippingNaN(a *mat5.Array) float64 {
	sum, lost := 0.0, 0.0
	for x := range a.Stored() {
		if math.IsNaN(x) {
			continue
		}
		large, small := sum, x
		if math.Abs(large) < math.Abs(small) {
			large, small = small, large
		}
		sum += x
		lost += large - sum + small
	}
	if math.IsInf(sum, 0) {
		return sum
	}
	return sum + lost
}
