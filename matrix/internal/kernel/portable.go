//go:build !amd64 || purego

package kernel

func (p *Product) run() { p.runGo() }

// Sigmoid sets a = g(z).
func Sigmoid(a, z []float64) { sigmoidGo(a, z) }

// TimesSlope multiplies delta by g′(z), given a = g(z).
func TimesSlope(delta, a []float64) { timesSlopeGo(delta, a) }
