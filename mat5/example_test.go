package mat5_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/backprop-go/backprop/mat5"
	"github.com/backprop-go/backprop/matrix"
)

func Example() {
	theta := matrix.FromRows([]float64{1, 2, 3}, []float64{4, 5, 6})
	var saved bytes.Buffer
	err := mat5.Write(&saved, mat5.File{
		{Name: "Theta1", Array: mat5.NewMatrix(theta)},
		{Name: "labels", Array: mat5.NewTexts([]string{"cat", "dog"})},
	}, true)
	if err != nil {
		log.Fatal(err)
	}

	file, err := mat5.Read(bytes.NewReader(saved.Bytes()))
	if err != nil {
		log.Fatal(err)
	}
	for _, v := range file {
		fmt.Println(v.Name, "is a", v.Describe())
	}
	if a, ok := file.Find("Theta1"); ok {
		m, err := a.Matrix()
		fmt.Println(m.Row(1), err)
	}
	// Output:
	// Theta1 is a 2×3 double
	// labels is a 2×1 cell
	// [4 5 6] <nil>
}
