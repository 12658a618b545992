package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/model"
)

// The limits on a JSON file. A trace of the 5000 digits takes 36 MB.
const maxJSON, maxKeys = 64_000_000, 100_000

// writeJSON writes one object, with a line for each row of a matrix.
func (t *Trace) writeJSON(w io.Writer) error {
	fmt.Fprintf(w, "{\n  %q: %q", model.CostKind, model.Costs()[t.Net.Loss])
	for _, v := range t.variables() {
		fmt.Fprintf(w, ",\n  %q: ", v.Name)
		switch v.Name {
		case "lambda", "J":
			fmt.Fprint(w, v.At(0, 0))
		case "y", "grad":
			fmt.Fprint(w, list(v.Flat()))
		default:
			before := "[\n    "
			for i := range v.Rows() {
				fmt.Fprint(w, before, list(v.Row(i)))
				before = ",\n    "
			}
			fmt.Fprint(w, "\n  ]")
		}
	}
	_, err := fmt.Fprint(w, "\n}\n")
	return err
}

func list(values []float64) string { return strings.ReplaceAll(fmt.Sprint(values), " ", ", ") }

// JSON has no words for NaN and Inf, but Python and C write theirs anyway.
// The pattern also matches strings, so that it never matches inside one.
var bareWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|(?i:-?nan(?:\(\w*\))?|-?inf(?:inity)?)`)

func readJSON(path string) (File, error) {
	f, err := os.Open(path)
	if err != nil {
		return File{}, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxJSON+1))
	if err != nil {
		return File{}, err
	}
	file, err := parseJSON(bytes.TrimPrefix(data, []byte("\uFEFF")))
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// parseJSON reads one object of texts, numbers, lists of numbers and lists of rows.
func parseJSON(data []byte) (File, error) {
	if len(data) > maxJSON || bytes.Count(data, []byte(":")) > maxKeys {
		return File{}, fmt.Errorf("a JSON file may have at most %d MB and %d keys; save less, or save a MAT-file", maxJSON/1_000_000, maxKeys)
	}
	if !json.Valid(data) {
		data = bareWord.ReplaceAllFunc(data, func(word []byte) []byte {
			if word[0] == '"' {
				return word
			}
			return strconv.AppendQuote(nil, string(word))
		})
	}
	var object map[string]json.RawMessage
	var syntax *json.SyntaxError
	if err := json.Unmarshal(data, &object); errors.As(err, &syntax) {
		return File{}, fmt.Errorf("line %d: not JSON: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	} else if err != nil {
		return File{}, errors.New(`not a JSON object; write {"X": [[…], …], "y": […], …}`)
	}
	file := File{faults: map[string]error{}}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		m, err := jsonMatrix(object[name])
		array, text := mat5.NewMatrix(m), ""
		if err != nil {
			file.faults[name] = err
			if json.Unmarshal(object[name], &text) == nil {
				array = mat5.NewText(text)
			}
		}
		file.Vars = append(file.Vars, mat5.Var{Name: name, Array: array})
	}
	return file, nil
}

var errNoMatrix = errors.New("is not a number, a list of numbers or a list of rows of numbers; save it as one")

// jsonMatrix reads valid JSON. A number is 1×1, and a flat list is one row.
func jsonMatrix(data []byte) (matrix.Dense, error) {
	values := make([]float64, 0, 1+bytes.Count(data, []byte(",")))
	rows, cols := 0, 0
	for row := range bytes.SplitSeq(data, []byte("]")) {
		if row = bytes.TrimLeft(row, "[, \t\r\n"); len(row) == 0 {
			continue
		}
		for cell := range bytes.SplitSeq(row, []byte(",")) {
			v, err := jsonNumber(strings.Trim(string(cell), "\" \t\r\n"))
			if err != nil {
				return matrix.Dense{}, errNoMatrix
			}
			values = append(values, v)
		}
		if rows++; rows == 1 {
			cols = len(values)
		} else if len(values) != rows*cols {
			return matrix.Dense{}, fmt.Errorf("has %d numbers in row 1, but %d in row %d; make the rows equally long", cols, len(values)-(rows-1)*cols, rows)
		}
	}
	if lists := bytes.Count(data, []byte("[")); lists > 1 && lists != 1+rows {
		return matrix.Dense{}, errNoMatrix
	}
	return matrix.FromSlice(rows, cols, values), nil
}

// jsonNumber also reads true and false, as in a one-hot y, and null, which is
// Octave's word for both NaN and Inf.
func jsonNumber(word string) (float64, error) {
	switch {
	case word == "true":
		return 1, nil
	case word == "false":
		return 0, nil
	case word == "null", strings.HasPrefix(strings.TrimPrefix(word, "-"), "nan"):
		return math.NaN(), nil
	}
	return strconv.ParseFloat(word, 64)
}
