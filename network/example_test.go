package network_test

import (
	"context"
	"fmt"
	"log"

	"github.com/backprop-go/backprop/gradcheck"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

// No straight line separates the two classes of exclusive or, but a hidden
// layer does.
func Example() {
	x := matrix.FromSlice(4, 2, []float64{0, 0, 0, 1, 1, 0, 1, 1})
	classes := []int{0, 1, 1, 0}

	net, err := network.New(2, 5, 1)
	if err != nil {
		log.Fatal(err)
	}
	net.Randomize(1)
	_, err = net.Train(context.Background(), x, net.Targets(classes), network.Options{Iterations: 100})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(net.Predict(x))
	// Output: [0 1 1 0]
}

func ExampleNetwork_Backward() {
	net, err := network.FromThetas(
		matrix.FromRows([]float64{0.1, 0.4, -0.2}, []float64{-0.3, 0.2, 0.6}),
		matrix.FromRows([]float64{0.2, -0.5, 0.8}))
	if err != nil {
		log.Fatal(err)
	}
	p := net.Forward([]float64{1, 2})
	net.Backward(p, []float64{1})
	fmt.Printf("z %.4f\na %.4f\nδ %.4f\n", p.Z, p.A, p.Delta)
	// Output:
	// z [[] [0.1000 1.1000] [0.5377]]
	// a [[1.0000 2.0000] [0.5250 0.7503] [0.6313]]
	// δ [[] [0.0460 -0.0553] [-0.3687]]
}

// The simplest training: a step of fixed size against the gradient, over and over.
func ExampleNetwork_Backprop() {
	net, err := network.New(2, 5, 1)
	if err != nil {
		log.Fatal(err)
	}
	net.Randomize(1)
	x := matrix.FromSlice(4, 2, []float64{0, 0, 0, 1, 1, 0, 1, 1})
	y := net.Targets([]int{0, 1, 1, 0})

	const learningRate = 2
	for range 2000 {
		_, grad := net.Backprop(x, y, 0)
		net.Descend(grad, learningRate)
	}
	fmt.Println(net.Predict(x))
	// Output: [0 1 1 0]
}

func Example_gradientCheck() {
	net, err := network.New(2, 5, 3)
	if err != nil {
		log.Fatal(err)
	}
	net.Randomize(1)
	x, y := matrix.FromRows([]float64{0.5, -1}), net.Targets([]int{2})

	_, grad := net.Backprop(x, y, 1)
	numerical := gradcheck.Numerical(func(theta []float64) float64 {
		copy(net.Weights, theta)
		return net.Cost(x, y, 1)
	}, net.Weights)
	fmt.Println(gradcheck.Compare(grad, numerical).OK())
	// Output: true
}
