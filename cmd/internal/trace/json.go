package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/model"
)

// writeJSON writes one object, with a line for each row of a matrix.
func (t *Trace) writeJSON(w io.Writer) error {
	fmt.Fprintf(w, "{\n  %q: %q", model.CostKind, model.Costs[t.Net.Loss])
	for _, v := range t.variables() {
		fmt.Fprintf(w, ",\n  %q: ", v.name)
		switch v.name {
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

// readJSON reads one object of numbers, lists of numbers, and lists of rows.
func readJSON(data []byte) (File, error) {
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
	return File{
		Names:  slices.Sorted(maps.Keys(object)),
		Matrix: func(name string) (matrix.Dense, error) { return jsonMatrix(name, object[name]) },
		text: func(name string) (text string) {
			_ = json.Unmarshal(object[name], &text) // anything else is no text
			return text
		},
	}, nil
}

// jsonMatrix reads a number as 1×1, and a flat list as one row.
func jsonMatrix(name string, data []byte) (matrix.Dense, error) {
	start := data[:len(data)-len(bytes.TrimLeft(data, "[ \t\r\n"))]
	for depth := bytes.Count(start, []byte("[")); depth < 2; depth++ {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	var rows [][]number
	if json.Unmarshal(data, &rows) != nil {
		return matrix.Dense{}, fmt.Errorf("%s is not a number, a list of numbers or a list of rows of numbers; save it as one", name)
	}
	var flat []float64
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			return matrix.Dense{}, fmt.Errorf("%s: row %d has length %d, but row 1 has length %d; make them equal", name, i+1, len(row), len(rows[0]))
		}
		for _, v := range row {
			flat = append(flat, float64(v))
		}
	}
	return matrix.FromSlice(len(rows), len(rows[0]), flat), nil
}

// A number may also be true or false, as in a one-hot y, or null, which is
// Octave's word for both NaN and Inf.
type number float64

func (n *number) UnmarshalJSON(data []byte) (err error) {
	var v float64
	switch word := strings.ToLower(strings.Trim(string(data), `"`)); {
	case word == "true":
		v = 1
	case word == "false":
	case word == "null", strings.HasPrefix(strings.TrimPrefix(word, "-"), "nan"):
		v = math.NaN()
	default:
		v, err = strconv.ParseFloat(word, 64)
	}
	*n = number(v)
	return err
}
