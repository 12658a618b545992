// Package dataset turns a MAT or CSV file into examples and their classes.
//
// The rules for finding them are in two files: variables.go chooses among the
// variables of a MAT-file, and columns.go among the columns of a table, unless
// a model has settled that (like.go). Where a file has two readings they return
// an error that says how to choose, and they announce every choice of their own.
package dataset

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/digits"
)

// A Set is examples, with their classes if they have labels.
type Set struct {
	X       matrix.Dense // one example a row, all finite
	Classes []int        // each example's index in Labels, or nil
	Layout
}

// Layout is what a model remembers of its data, so that later files are read
// in the same way.
type Layout struct {
	Features      int
	Labels        []string // of each class; numbers are in plain decimal
	Names         []string // of the features, if a header gave them
	LabelColumn   int      // in a table, from 1 and not counting row numbers; 0 for the end
	RowNumbers    bool     // the table began with a column that only identifies the rows
	InColumns     bool     // each example was a column
	Height, Width int      // if each example was a picture
}

// Need says what the caller wants of the labels.
type Need int

const (
	Required Need = iota // and, unless Options.Like is set, fit to learn from
	Optional             // a Set without them has no Classes
	Ignored              // only with Options.Like
)

// Options say how to read a file.
type Options struct {
	X, Y   string // the user's -x and -y
	Labels Need

	// Like, if set, is the layout of a model. The Set gets its features in
	// that order, and its classes in that numbering.
	Like *Layout

	Remark func(line string) // if set, hears of the choices made
}

// AddFlags adds -x and -y, which set o.X and o.Y.
func (o *Options) AddFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.X, "x", "", "`name` of the MAT variable that holds the examples")
	about := "`name` of the labels' MAT variable, or the name or number of their column"
	if o.Labels == Optional {
		about += ", or " + noLabels
	}
	flags.StringVar(&o.Y, "y", "", about)
}

// noLabels is the -y that makes every column a feature, where labels are Optional.
const noLabels = "none"

func (o Options) unlabelled() bool { return o.Labels == Optional && o.Y == noLabels }

// byColumn reports whether -y is about a matrix's columns, and names no variable.
func (o Options) byColumn() bool { return isNumber(o.Y) || o.unlabelled() }

// A loader fills in a Set.
type loader struct {
	opt Options
	Set
	notes []string
}

// Load reads the MAT or CSV file at path. An error is one line that begins
// with the path.
func Load(path string, opt Options) (*Set, error) {
	l := &loader{opt: opt}
	file, err := cli.ReadMAT(path)
	switch {
	case err == nil:
		err = l.fromMAT(file)
	case errors.Is(err, mat5.ErrNotMAT) && !strings.EqualFold(filepath.Ext(path), ".mat"):
		err = l.fromCSV(path)
	default:
		return nil, err
	}
	return l.finish(path, err)
}

// LoadOrDigits loads the first of paths or, if there is none, the course's
// 5000 digits.
func LoadOrDigits(paths []string, opt Options) (*Set, error) {
	if len(paths) > 0 {
		return Load(paths[0], opt)
	}
	if opt.X != "" || opt.Y != "" {
		return nil, errors.New("-x and -y choose within a data file; name the file too")
	}
	l := &loader{opt: opt, Set: Set{Layout: DigitsLayout()}}
	x, classes := digits.Training()
	err := l.setFeatures(x)
	if err == nil {
		err = l.setLabels(labelling{labels: l.Labels, classes: classes, where: "y", place: numbered("example")})
	}
	return l.finish("the built-in digits", err)
}

// Holds reports whether path is a MAT-file of any version, a table with
// numbers in it or a file named like one, whether or not a network could learn from them.
func Holds(path string) bool {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 && slices.Contains([]string{".csv", ".tsv", ".txt"}, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	if _, err := cli.ReadMAT(path); !errors.Is(err, mat5.ErrNotMAT) {
		return err == nil || errors.As(err, new(mat5.UnsupportedError))
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	_, head, _ := readHead(f)
	return slices.ContainsFunc(head, func(row record) bool { return row.count(isNumber) > 0 })
}

// DigitsLayout describes the built-in digits, whose labels run from 1 to 10.
func DigitsLayout() Layout {
	return Layout{Features: digits.Features, Labels: Counting(1, digits.Classes), Height: digits.Side, Width: digits.Side}
}

// Counting returns n labels that count up from first.
func Counting(first, n int) []string {
	labels := make([]string, n)
	for k := range labels {
		labels[k] = strconv.Itoa(first + k)
	}
	return labels
}

// finish announces the choices, unless they have led to an error.
func (l *loader) finish(source string, err error) (*Set, error) {
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	// A network has an output for each example and class.
	m, k := l.X.Rows(), len(l.Labels)
	if l.opt.Like != nil {
		k = len(l.opt.Like.Labels)
	}
	if l.opt.Labels != Optional && k > mat5.MaxNumbers/m {
		return nil, fmt.Errorf("%s: %d examples of %d classes pass the limit of %d numbers in a matrix; use a part of them", source, m, k, mat5.MaxNumbers)
	}
	if l.opt.Remark != nil {
		for _, note := range l.notes {
			l.opt.Remark(source + ": " + note)
		}
	}
	return &l.Set, nil
}

func (l *loader) note(text string) { l.notes = append(l.notes, text) }

// setFeatures takes x as the examples, if they fit the model.
func (l *loader) setFeatures(x matrix.Dense) error {
	l.X, l.Features = x, x.Cols()
	like := l.opt.Like
	switch {
	case x.Rows() == 0 || x.Cols() == 0:
		return fmt.Errorf("it holds %d examples of %d features; give at least one of each", x.Rows(), x.Cols())
	case like == nil:
	case l.Features != like.Features:
		return fmt.Errorf("the examples have %d features, but the model takes %d; give data like what it was trained on", l.Features, like.Features)
	case l.Height != 0 && like.Height != 0 && l.Height != like.Height:
		return fmt.Errorf("the pictures are %d×%d, but the model's were %d×%d; turn or resize them", l.Height, l.Width, like.Height, like.Width)
	}
	return nil
}

// leastSide keeps a few measurements from passing for a square picture.
const leastSide = 5

// Picture returns the shape of the picture that the features form, column by
// column: the file's, or else a square. Both are 0 if they form none.
func (l Layout) Picture() (height, width int) {
	if side := int(math.Sqrt(float64(l.Features))); l.Height == 0 && side >= leastSide && side*side == l.Features {
		return side, side
	}
	return l.Height, l.Width
}

// numbered returns a function that words an index as, say, "row 3".
func numbered(what string) func(i int) string {
	return func(i int) string { return fmt.Sprintf("%s %d", what, i+1) }
}

func quote(text string) string { return cli.Quote(text) }
