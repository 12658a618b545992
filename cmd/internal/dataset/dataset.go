// Package dataset turns a file into examples and their classes. The data goes one way:
//
//	file ─Open─▶ Source ─Infer or Match─▶ Plan ─Extract─▶ model.Data
//
// Infer makes the plan for training, from the flags and the rules in
// docs/data.md. Match makes it for a model, which knows what it was trained on.
// All guessing is in those two and in the choice of a header. Where a file has
// two readings, they return an error that offers the flags for each.
package dataset

import (
	"errors"
	"flag"
	"fmt"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/network/model"
)

// Need says what the caller wants of the labels.
type Need int

const (
	Required Need = iota // without Options.Model, they must also be fit to learn from
	Optional             // data without them has no Classes; only without Options.Model
	Ignored              // only with Options.Model
)

// Options say how to read a file.
type Options struct {
	X, Y, Drop, Header string // the flags of these names
	Separator          rune   // -sep, or 0
	Rare               bool   // -rare
	Labels             Need

	// Model, if set, is what the data is for. The data gets the model's
	// features in its order, and its classes in its numbering.
	Model *model.Model

	Remark func(line string) // if set, hears of the choices made
}

// noLabels is the -y that makes every column a feature, where labels are Optional.
const noLabels = "none"

// AddFlags adds the flags that override the guesses.
func (o *Options) AddFlags(flags *flag.FlagSet) {
	flags.StringVar(&o.X, "x", "", "`name` of the examples' MAT variable, or a list of a table's feature columns")
	about := "`name` of the labels' MAT variable, or the name or number of their column"
	if o.Labels == Optional {
		about += ", or " + noLabels
	}
	flags.StringVar(&o.Y, "y", "", about)
	flags.StringVar(&o.Drop, "drop", "", "`list` of columns to leave out, such as name,3,5-7")
	flags.Func("header", "`yes` or no: whether the first row names the columns", func(text string) error {
		if o.Header = text; text != "yes" && text != "no" {
			return errors.New("give yes or no")
		}
		return nil
	})
	flags.Func("sep", "`name` of what parts the cells: comma, semicolon, tab or blank", func(text string) error {
		if o.Separator = map[string]rune{"comma": ',', "semicolon": ';', "tab": '\t', "blank": ' '}[text]; o.Separator == 0 {
			return errors.New("give comma, semicolon, tab or blank")
		}
		return nil
	})
}

// FlagNames lists, for a message, the flags that choose within a file.
const FlagNames = "-x, -y, -drop, -header and -sep"

// Given reports whether the user set any of FlagNames.
func (o Options) Given() bool { return o.X+o.Y+o.Drop+o.Header != "" || o.Separator != 0 }

// saysNoLabels reports whether -y makes every column a feature.
func (o Options) saysNoLabels() bool { return o.Labels == Optional && o.Y == noLabels }

// A Source is the contents of a file: a table, or else variables.
type Source struct {
	table     *table.Table
	variables variables
	remarks   []string
}

// A Plan says where the examples and their labels are.
type Plan struct {
	sheet                       // one example in each row
	features, labels []int      // its columns; the labels are one, a one-hot block, or none
	y                *labelling // the labels, if they have a variable of their own
	layout           model.Layout
	remarks          []string // tell the user what was chosen
}

func (p *Plan) say(remark string) { p.remarks = append(p.remarks, remark) }

// Load reads the data at path. An error is one line that begins with the path.
func Load(path string, opt Options) (d model.Data, err error) {
	source, err := Open(path, opt)
	if err == nil {
		d, err = load(path, source, opt)
	}
	if err != nil {
		return model.Data{}, fmt.Errorf("%s: %w", path, err)
	}
	return d, nil
}

func load(name string, source Source, opt Options) (model.Data, error) {
	decide := Infer
	if opt.Model != nil {
		decide = Match
	}
	plan, err := decide(source, opt)
	if err != nil {
		return model.Data{}, err
	}
	d, err := Extract(&plan, opt)
	if err == nil && opt.Remark != nil {
		for _, line := range slices.Concat(source.remarks, plan.remarks) {
			opt.Remark(name + ": " + line)
		}
	}
	return d, err
}

// LoadModel reads the model at path. An error is one line that begins with the path.
func LoadModel(path string) (*model.Model, error) {
	file, err := cli.ReadMAT(path)
	if err != nil && !errors.Is(err, mat5.ErrNotMAT) {
		return nil, err
	}
	m, err := model.FromMAT(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}
