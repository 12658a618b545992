package model_test

import (
	"bytes"
	"context"
	"fmt"
	"log"

	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network/model"
)

func Example() {
	x := matrix.FromRows( // grams and centimetres
		[]float64{150, 7.1}, []float64{170, 7.8}, []float64{8, 2.1}, []float64{11, 2.4})
	labels := []string{"apple", "apple", "cherry", "cherry"}

	m, err := model.Fit(context.Background(), x, labels, model.Options{})
	if err != nil {
		log.Fatal(err)
	}
	label, score, err := m.Predict([]float64{160, 7.5})
	fmt.Printf("%s %.2f %v\n", label, score, err)
	// Output: apple 1.00 <nil>
}

func ExampleTextColumn() {
	layout := model.Layout{Columns: []model.Column{{Name: "girth"}, model.TextColumn("soil", []string{"sand", "loam"})}}
	var rows [][]float64
	for _, cells := range [][]string{{"5.0", "loam"}, {"NA", "loam"}, {"6.9", "sand"}, {"4.8", "sand"}} {
		features, err := layout.Encode(cells...)
		if err != nil {
			log.Fatal(err)
		}
		rows = append(rows, features)
	}
	m, err := model.Fit(context.Background(), matrix.FromRows(rows...), []string{"elm", "elm", "oak", "oak"}, model.Options{Columns: layout.Columns})
	if err != nil {
		log.Fatal(err)
	}

	var file bytes.Buffer
	if err := m.Write(&file); err != nil {
		log.Fatal(err)
	}
	if m, err = model.Read(&file); err != nil {
		log.Fatal(err)
	}
	features, _ := m.Layout.Encode("", "sand")
	label, _, _ := m.Predict(features)
	fmt.Println(m.Layout.FeatureNames(), features, label)
	// Output: [girth soil=loam soil=sand] [NaN 0 1] oak
}
