package main

// lesson holds the faults for the loops that people read.
var lesson = []file{
	{loops, []fault{
		{"1", "math.Exp(-z)", "math.Exp(z)"},
		{"2", "g * (1 - g)", "g * (1 - z)"},
		{"3", "sum := theta[l].At(i, 0)", "sum := theta[l].At(i, 1)"},
		{"3", "At(i, j+1) * a[l][j]", "At(i, j+0) * a[l][j]"},
		{"4", "= Sigmoid(z[l+1][i])", "= SigmoidGradient(z[l+1][i])"},
		{"6", "min(z, 0)", "max(z, 0)"},
		{"6", "logSigmoid(-z[k])", "logSigmoid(z[k])"},
		{"6", "cost += n.loss", "cost = n.loss"},
		{"6", "sum += n.loss", "sum = n.loss"},
		{"7", "for j := 1; j < theta.Cols()", "for j := 0; j < theta.Cols()"},
		{"7", "(2 * float64(m))", "(1 * float64(m))"},
		{"8", "a[last][k] - y[k]", "a[last][k] - y[0]"},
		{"9", "At(i, j+1) * delta", "At(i, j+0) * delta"},
		{"9", "SigmoidGradient(z[l][j])", "Sigmoid(z[l][j])"},
		{"9", "l > 0; l--", "l > 0; l -= 2"}, // shows only with two hidden layers
		{"10", "row[0] += delta", "row[0] = delta"},
		{"10", "row[j+1] += delta", "row[j+1] -= delta"},
		{"11", "row[0] /= float64(m)", "row[0] *= float64(m)"},
		{"11", "for j := 1; j < len(row)", "for j := 0; j < len(row)"},
		{"11", "row[j] + lambda", "row[j] - lambda"},
		{"21", "-= rate * grad[i]", "+= rate * grad[i]"},
		{"21", "-= rate * grad[i]", "-= grad[i]"},
	}},
	{"network/squared.go", []fault{
		{"19", "(h[k] - y[k]) / 2", "(h[k] - y[k]) / 1"},
		{"20", "SigmoidGradient(z[k])", "Sigmoid(z[k])"},
	}},
	{"network/train.go", []fault{
		{"21", "cost < best.Cost", "cost != best.Cost"},
		{"21", " && cost == best.Cost", ""},
	}},
	{"network/network.go", []fault{
		{"5", "y.Set(i, class, 1)", "y.Set(i, 0, 1)"},
		{"5", "y.Set(i, 0, float64(class))", "y.Set(i, 0, float64(i))"},
		{"12", "math.Sqrt(6 /", "math.Sqrt(5 /"},
		{"12", "n.Sizes[l]+n.Sizes[l+1]", "n.Sizes[l]*n.Sizes[l+1]"},
		{"12", "Float64()-1", "Float64()-0"},
	}},
	{"gradcheck/gradcheck.go", []fault{
		{"13", "epsilon = 1e-4", "epsilon = 1e-5"},
		{"13", "centre - epsilon", "centre + epsilon"},
		{"13", "(2 * epsilon)", "(1 * epsilon)"},
		{"13", "nudged[i] = centre\n", "nudged[i] = grad[i]\n"},
	}},
}
