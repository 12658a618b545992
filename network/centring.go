package network

// biasWeight is b in (18). The bias's input is always 1, far more than a centred
// input's spread, so it needs shorter steps. docs/performance.md has the trials.
const biasWeight = 0.3

// centring returns a preconditioner that steers as if every layer's inputs
// had mean zero.
//
// When a unit's inputs are mostly positive, raising any of its weights acts
// much like raising its bias. All those weights pull together, which makes J
// a narrow valley. Measuring each input from its mean μ uncouples them. Only
// the route changes: J and its minima are the same. docs/conjugate-gradient.md
// derives (18).
func (n *Network) centring(featureMeans []float64) func(p, grad []float64) {
	mean := [][]float64{featureMeans}
	for _, size := range n.Sizes[1:len(n.Theta())] {
		half := make([]float64, size) // the middle of a sigmoid's range
		for j := range half {
			half[j] = 0.5
		}
		mean = append(mean, half)
	}
	return func(p, grad []float64) {
		pLayers, gradLayers := n.Layers(p), n.Layers(grad)
		for l, mu := range mean {
			// (18)  pⱼ = ∇ⱼ − μⱼ∇₀ for j ≥ 1, then p₀ = b∇₀ − Σⱼ μⱼpⱼ
			for i := range n.Sizes[l+1] {
				p, grad := pLayers[l].Row(i), gradLayers[l].Row(i)
				sum := 0.0
				for j := range mu {
					p[j+1] = grad[j+1] - mu[j]*grad[0]
					sum += mu[j] * p[j+1]
				}
				p[0] = biasWeight*grad[0] - sum
			}
		}
	}
}
