package dataset

// How the features and the labels are chosen for training.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/network/model"
)

// Infer returns the plan for learning from a source.
func Infer(source Source, opt Options) (Plan, error) { return source.plan(opt, inferColumns) }

func inferColumns(t sheet, opt Options) (Plan, error) {
	given, err := t.flagged(opt)
	if err != nil {
		return Plan{}, err
	}
	p := Plan{sheet: t, features: given.x, labels: given.y}
	findFeatures, findLabels := given.x == nil, given.y == nil && !opt.saysNoLabels()
	var rest []int // the columns that may become features or labels, of which each needs one
	if findFeatures && findLabels && opt.Labels == Required {
		rest = p.leaveOut(given.rest, 2)
	} else if findFeatures || findLabels {
		rest = p.leaveOut(given.rest, 1)
	}

	if findLabels {
		// An empty column at the end, if it has a name, may be labels that were never filled in.
		candidates, last := rest, len(t.Columns)-1
		if opt.Labels == Required && t.isUnfilled(last) && slices.Contains(given.rest, last) {
			candidates = append(slices.Clone(rest), last)
		}
		if p.labels, err = t.chooseLabels(candidates, !findFeatures, opt.Labels); err != nil {
			return p, err
		}
		if p.labels == nil {
			p.say("found no labels, so every column is a feature")
		}
	}
	p.announceLabels(opt)
	if findFeatures {
		p.features = without(rest, p.labels)
	}
	if len(p.features) == 0 {
		return p, errors.New("no column is left for the features; give features and labels, with commas, semicolons, tabs or blanks between them")
	}
	p.setLayout()
	return p, nil
}

// announceLabels says where the labels are, unless -y has said so. If -y gave a number, it says the name.
func (p *Plan) announceLabels(opt Options) {
	switch numberForName := p.Names != nil && isColumnList(opt.Y); {
	case p.labels == nil || opt.Y != "" && !numberForName:
	case len(p.labels) > 1:
		p.say("the labels are one-hot in " + p.Title(p.labels...))
	default:
		p.say("the labels are in " + p.Title(p.labels...))
	}
}

// isUnfilled reports whether column j has a name, but nothing in it.
func (t sheet) isUnfilled(j int) bool { return t.isEmpty(j) && t.Names != nil && t.Names[j] != "" }

// leaveOut returns the columns without those that say nothing of the class, or
// would give it away. Row numbers go only while more than keep columns remain.
func (p *Plan) leaveOut(columns []int, keep int) []int {
	announce := func(reason string, gone []int) {
		if len(gone) > 0 {
			p.say("left out as " + reason + ": " + p.Title(gone...))
		}
	}
	names := filter(columns, p.holdsNames)
	rest, index := without(columns, names, filter(columns, p.isEmpty)), 0
	for len(rest)-index > keep && p.isIndex(rest[index]) {
		index++
	}
	announce("row numbers", rest[:index])
	announce("text in which most cells differ", names)
	announce("empty", filter(columns, p.isUnfilled))
	return rest[index:]
}

// chooseLabels applies the rules in docs/data.md to the columns that are not
// left out. The features are among them too, unless -x has named those.
func (t sheet) chooseLabels(columns []int, featuresGiven bool, need Need) ([]int, error) {
	switch {
	case need == Optional && (len(columns) == 0 || len(columns) == 1 && !featuresGiven):
		return nil, nil
	case len(columns) == 0:
		return nil, errors.New("no column is left for the labels; name theirs with -y, and put commas, semicolons, tabs or blanks between cells")
	}
	first, last := columns[0], columns[len(columns)-1]
	likely := func(j int) bool { return t.looksLikeLabels(j) && t.canBeLabels(j) }

	switch named := t.namedLikeLabels(columns); {
	case len(named) == 1:
		return named, nil
	case slices.Contains(named, last):
		return []int{last}, nil
	case len(named) > 1:
		return nil, t.ask("more than one column is named like labels", columns, nil, need)
	}

	block := t.hotBlock(columns)
	if others := columns[:len(columns)-len(block)]; block != nil && (len(others) > 0 || featuresGiven) {
		if slices.ContainsFunc(others, likely) {
			return nil, t.ask("the last columns could be one-hot labels or features", others, block, need)
		}
		return block, nil
	}

	switch onlyText := slices.IndexFunc(columns, t.isText) == len(columns)-1; {
	case need == Optional && !t.looksLikeLabels(last):
		return nil, nil
	case need == Required && !t.canBeLabels(last):
		// With nothing else to offer, Extract will say what is wrong with the last.
		if t.canBeLabels(first) || slices.ContainsFunc(columns, likely) {
			return nil, t.ask("the last column cannot be labels, which are a few whole numbers or names", columns, nil, need)
		}
	case first != last && !onlyText && likely(first):
		return nil, t.ask("the labels could be in the first column or in the last", columns, nil, need)
	}
	return []int{last}, nil
}

// ask returns an error that offers the eight columns which are likeliest to be
// the labels, with their values, and then the one-hot block, if there is one.
func (t sheet) ask(cause string, columns, block []int, need Need) error {
	ends := []int{columns[0], columns[len(columns)-1]}
	if block != nil && !t.looksLikeLabels(ends[1]) {
		ends = ends[:1]
	}
	var offers []int
	for _, j := range slices.Concat(ends, t.namedLikeLabels(columns), filter(columns, t.isText), filter(columns, t.looksLikeLabels)) {
		if len(offers) < 8 && !slices.Contains(offers, j) && t.canBeLabels(j) {
			offers = append(offers, j)
		}
	}
	slices.Sort(offers)

	var choices []string
	for _, j := range offers {
		values, _ := t.Categories(j)
		texts, _ := model.Classes(textsOf(values))
		if len(texts) > 4 {
			texts = append(texts[:3], fmt.Sprintf("and %d more", len(texts)-3))
		}
		about := strings.Join(texts, ", ")
		if t.Names != nil && t.typed(j) != t.Names[j] {
			about = t.Title(j) + ": " + about
		}
		choices = append(choices, fmt.Sprintf("-y %s (%s)", t.typed(j), about))
	}
	if block != nil {
		choices = append(choices, fmt.Sprintf("-y %s (one-hot %s)", t.typed(block...), t.Title(block...)))
	}
	if need == Optional {
		choices = append(choices, "-y "+noLabels)
	}
	return fmt.Errorf("%s; choose the labels with %s", cause, cmp.Or(strings.Join(choices, " or "), "-y"))
}

// setLayout records what a model must remember of the chosen columns.
func (p *Plan) setLayout() {
	l := &p.layout
	l.Columns = make([]model.Column, len(p.features))
	var slips []string
	for k, j := range p.features {
		if l.Columns[k].Name = columnName(p.Names, j); !p.isText(j) {
			continue
		}
		cells := textsOf(p.Columns[j].Values)
		if p.Columns[j].Filled < p.Rows() {
			cells = append(cells, model.Gap)
		}
		l.Columns[k] = model.TextColumn(l.Columns[k].Name, cells)
		for _, v := range p.Columns[j].Values {
			if v.Count == 1 && len(l.Columns[k].Values) <= min(few, p.Rows()/5) { // alone among a few common values
				slips = append(slips, cli.Quote(v.Text)+" in "+p.Title(j))
			}
		}
	}
	if slips != nil {
		p.say("these values stand only once, so they may be slips: " + cli.List(slips))
	}
	if p.labels == nil {
		return
	}
	if len(p.labels) == 1 {
		l.LabelName = columnName(p.Names, p.labels[0])
	}
	if before, _ := slices.BinarySearch(p.features, p.labels[0]); before < len(p.features) {
		l.LabelColumn = before + 1
	}
	for _, j := range without(upTo(len(p.Columns)), p.features, p.labels) {
		inBlock, _ := slices.BinarySearch(p.labels[1:], j) // a one-hot block counts as one column
		l.LeftOut = append(l.LeftOut, j+1-inBlock)
	}
}
