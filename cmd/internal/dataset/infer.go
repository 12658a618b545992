package dataset

// How the features and the labels are chosen for training.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/table"
	"github.com/backprop-go/backprop/network/model"
)

// Infer returns the plan for learning from a source, and the remarks that announce it.
func Infer(source Source, opt Options) (Plan, remarks, error) {
	if source.table != nil {
		return inferColumns(source.table, opt)
	}
	x, y, err := source.variables.choose(opt)
	switch {
	case err != nil:
		return Plan{}, nil, err
	case y != nil:
		return planPair(x, y, opt)
	case len(x.Dims) > 2:
		return planPictures(x, opt)
	}
	return planMatrix(x, opt, inferColumns)
}

func inferColumns(t *table.Table, opt Options) (p Plan, said remarks, err error) {
	given, err := findFlagged(t, opt)
	if err != nil {
		return p, nil, err
	}
	unlabelled := opt.Labels == Optional && opt.Y == noLabels
	rest := without(upTo(t.Cols()), given.x, given.y, given.drop)
	if given.x == nil || given.y == nil && !unlabelled {
		keep := 2 // a feature and the labels
		if given.x != nil || given.y != nil || opt.Labels == Optional {
			keep = 1
		}
		rest, said = leaveOut(t, rest, keep)
	}

	p = Plan{table: t, features: given.x, labels: given.y}
	if p.labels == nil && !unlabelled {
		// An empty column at the end may be labels that were never filled in.
		candidates, last := rest, t.Cols()-1
		if opt.Labels == Required && t.Names != nil && t.Names[last] != "" && isEmpty(t, last) && len(without([]int{last}, given.x, given.drop)) > 0 {
			candidates = append(slices.Clone(rest), last)
		}
		if p.labels, err = chooseLabels(t, candidates, given.x != nil, opt.Labels); err != nil {
			return p, nil, err
		}
		if p.labels == nil {
			said.add("found no labels, so every column is a feature")
		}
	}
	if p.labels != nil && (opt.Y == "" || t.Names != nil && table.IsNumber(opt.Y)) {
		said.add(labelsRemark(t, p.labels))
	}
	if p.features == nil {
		p.features = without(rest, p.labels)
	}
	if len(p.features) == 0 {
		return p, nil, errors.New("no column is left for the features; give features and labels, with commas, semicolons, tabs or blanks between them")
	}
	p.layout = layoutOf(t, p.features, p.labels)
	return p, append(said, loneValues(p)...), nil
}

// loneValues remarks on texts that stand only once among a few common ones, as slips do.
func loneValues(p Plan) (said remarks) {
	var lone []string
	for k, j := range p.features {
		n := len(p.layout.Columns[k].Values)
		for _, v := range p.table.Values(j) {
			if v.Count == 1 && 0 < n && n <= few && p.table.Rows() >= 5*n {
				lone = append(lone, cli.Quote(v.Text)+" in "+p.table.Title(j))
			}
		}
	}
	if lone != nil {
		said.add("these values stand only once, so they may be slips: " + cli.List(lone))
	}
	return said
}

func labelsRemark(t *table.Table, labels []int) string {
	if len(labels) > 1 {
		return "the labels are one-hot in " + t.Title(labels...)
	}
	return "the labels are in " + t.Title(labels...)
}

// leaveOut returns the columns without those that say nothing of the class, or
// would give it away. Row numbers go only while more than keep columns remain.
func leaveOut(t *table.Table, columns []int, keep int) (rest []int, said remarks) {
	var empty, names, index []int
	for _, j := range columns {
		switch {
		case isEmpty(t, j):
			if t.Names != nil && t.Names[j] != "" {
				empty = append(empty, j)
			}
		case holdsNames(t, j):
			names = append(names, j)
		default:
			rest = append(rest, j)
		}
	}
	for len(rest) > keep && isIndex(t, rest[0]) {
		index, rest = append(index, rest[0]), rest[1:]
	}
	for k, group := range [][]int{index, names, empty} {
		if len(group) > 0 {
			reason := []string{"row numbers", "text in which most cells differ", "empty"}[k]
			said.add("left out as " + reason + ": " + t.Title(group...))
		}
	}
	return rest, said
}

// chooseLabels applies the rules in docs/data.md to the columns that are not left
// out. If -x has named the features, these are only the others.
func chooseLabels(t *table.Table, columns []int, featuresGiven bool, need Need) ([]int, error) {
	if len(columns) == 0 || need == Optional && len(columns) == 1 && !featuresGiven {
		if need == Optional {
			return nil, nil
		}
		return nil, errors.New("no column is left for the labels; name theirs with -y")
	}
	first, last := columns[0], columns[len(columns)-1]
	lookalike := func(j int) bool { return looksLikeLabels(t, j) && canBeLabels(t, j) }

	if named := namedLikeLabels(t, columns); len(named) == 1 {
		return named, nil
	} else if slices.Contains(named, last) {
		return []int{last}, nil
	} else if len(named) > 1 {
		return nil, ask(t, "more than one column is named like labels", columns, nil, need)
	}

	block := hotBlock(t, columns)
	if featuresGiven && len(columns) > 1 && hot(t, columns) != nil {
		block = columns
	}
	if block != nil {
		if others := columns[:len(columns)-len(block)]; slices.ContainsFunc(others, lookalike) {
			return nil, ask(t, "the last columns could be one-hot labels or features", others, block, need)
		}
		return block, nil
	}

	switch {
	case need == Optional && !looksLikeLabels(t, last):
		return nil, nil
	case need == Required && !canBeLabels(t, last):
		if canBeLabels(t, first) || slices.ContainsFunc(columns, lookalike) {
			return nil, ask(t, "the last column cannot be labels, which are a few whole numbers or names", columns, nil, need)
		}
		// Extract will say what is wrong with it.
	case first != last && lookalike(first):
		if !isText(t, last) || slices.ContainsFunc(columns[:len(columns)-1], func(j int) bool { return isText(t, j) }) {
			return nil, ask(t, "the labels could be in the first column or in the last", columns, nil, need)
		}
	}
	return []int{last}, nil
}

// ask returns an error that lists the columns which are likely to be the labels, with their values and flags.
func ask(t *table.Table, cause string, columns, block []int, need Need) error {
	const most = 8
	// The ends are the likeliest, then a name that fits, then text.
	first, last := columns[0], columns[len(columns)-1]
	texts := slices.DeleteFunc(slices.Clone(columns), func(j int) bool { return !isText(t, j) })
	var likely []int
	for _, j := range slices.Concat([]int{first, last}, namedLikeLabels(t, columns), texts, columns) {
		if len(likely) < most && !slices.Contains(likely, j) && (j == first || j == last && block == nil || looksLikeLabels(t, j)) && canBeLabels(t, j) {
			likely = append(likely, j)
		}
	}
	slices.Sort(likely)

	var choices []string
	for _, j := range likely {
		values, _ := t.Categories(j)
		var texts []string
		for _, v := range values {
			texts = append(texts, v.Text)
		}
		if texts, _ = model.Classes(texts); len(texts) > 4 {
			texts = append(texts[:3], fmt.Sprintf("and %d more", len(texts)-3))
		}
		flag, about := flagFor(t, j), strings.Join(texts, ", ")
		if t.Names != nil && flag != "-y "+t.Names[j] {
			about = t.Title(j) + ": " + about
		}
		choices = append(choices, flag+" ("+about+")")
	}
	if block != nil {
		choices = append(choices, fmt.Sprintf("%s (one-hot %s)", flagFor(t, block...), t.Title(block...)))
	}
	if need == Optional {
		choices = append(choices, "-y "+noLabels)
	}
	return fmt.Errorf("%s; choose the labels with %s", cause, cmp.Or(strings.Join(choices, " or "), "-y"))
}

// layoutOf returns what a model must remember of the chosen columns.
func layoutOf(t *table.Table, features, labels []int) (l model.Layout) {
	l.Columns = make([]model.Column, len(features))
	for k, j := range features {
		l.Columns[k].Name = columnName(t.Names, j)
		if isText(t, j) {
			cells, filled := []string(nil), 0
			for _, v := range t.Values(j) {
				cells, filled = append(cells, v.Text), filled+v.Count
			}
			if filled < t.Rows() {
				cells = append(cells, model.Gap)
			}
			l.Columns[k] = model.TextColumn(l.Columns[k].Name, cells)
		}
	}
	if labels == nil {
		return l
	}
	if len(labels) == 1 {
		l.LabelName = columnName(t.Names, labels[0])
	}
	if before, _ := slices.BinarySearch(features, labels[0]); before < len(features) {
		l.LabelColumn = before + 1
	}
	for _, j := range without(upTo(t.Cols()), features, labels) {
		inBlock, _ := slices.BinarySearch(labels[1:], j) // a one-hot block counts as one column
		l.LeftOut = append(l.LeftOut, j+1-inBlock)
	}
	return l
}
