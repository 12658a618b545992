package dataset

import (
	"errors"
	"fmt"

	"github.com/backprop-go/backprop/network"
	"github.com/backprop-go/backprop/network/digits"
	"github.com/backprop-go/backprop/network/model"
)

// DigitsModel returns the built-in network, whose labels run from 1 to 10.
func DigitsModel() *model.Model {
	net, _ := network.FromThetas(digits.Weights()...) // the built-in weights fit each other
	m := model.New(net)
	m.Layout.Height, m.Layout.Width, m.Lambda = digits.Side, digits.Side, 1
	return m
}

// LoadOrDigits loads the first of paths or, if there is none, the course's 5000 digits.
func LoadOrDigits(paths []string, opt Options) (model.Data, error) {
	if len(paths) > 0 {
		return Load(paths[0], opt)
	}
	if opt.Given() {
		return model.Data{}, errors.New(FlagNames + " choose within a data file; name the file too")
	}
	m := DigitsModel()
	d := model.Data{Labels: m.Labels, Layout: m.Layout}
	d.X, d.Classes = digits.Training()
	if opt.Model == nil {
		return d, nil
	}
	err := checkShape(d.Layout, opt.Model)
	if err == nil {
		d.Labels = opt.Model.Labels
		d.Classes, err = (&labelling{labels: m.Labels, classes: d.Classes, where: "y", place: example}).inModel(opt.Model)
	}
	if err != nil {
		return d, fmt.Errorf("the built-in digits: %w", err)
	}
	return d, nil
}
