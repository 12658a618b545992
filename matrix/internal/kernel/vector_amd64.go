//go:build !purego

package kernel

// lanes is how many numbers the processor's vector registers hold: 8 with
// AVX-512, 4 with AVX2 and FMA, and 0 if the assembly cannot run. Only tests
// change it.
var lanes = detectLanes()

// run computes the product in strips of columns. A strip is two vectors wide,
// or four if A is sparse. The last strip takes the narrowest vectors that
// cover it, and lets them overlap, so that none reaches past the end of a row.
func (p *Product) run() {
	if lanes == 0 {
		p.runGo()
		return
	}
	vectors := 2
	if p.Sparse != nil {
		vectors = 4
	}
	for j := 0; j < p.Cols; j += vectors * lanes {
		cols, width := min(vectors*lanes, p.Cols-j), 1
		for vectors*width < cols {
			width *= 2
		}
		if p.Sparse != nil {
			sparseStrip(p, j, cols, width)
		} else {
			denseStrip(p, j, cols, width)
		}
	}
}

// Sigmoid sets a = g(z).
func Sigmoid(a, z []float64) {
	if lanes == 0 {
		sigmoidGo(a, z)
	} else {
		sigmoidVector(a[:len(z)], z, lanes)
	}
}

// TimesSlope multiplies delta by g′(z), given a = g(z).
func TimesSlope(delta, a []float64) {
	if lanes == 0 {
		timesSlopeGo(delta, a)
	} else {
		timesSlopeVector(delta[:len(a)], a, lanes)
	}
}

// detectLanes asks the processor which instructions it has, and the operating
// system which registers it preserves.
func detectLanes() int {
	const (
		fma, osxsave, avx  = 1 << 12, 1 << 27, 1 << 28 // CPUID leaf 1, ECX
		avx2, avx512       = 1 << 5, 1 << 16           // CPUID leaf 7, EBX
		ymmState, zmmState = 0b110, 0b1110_0110        // XCR0
	)
	has := func(bits, wanted uint32) bool { return bits&wanted == wanted }
	leaves, _, _ := cpuid(0)
	_, _, basic := cpuid(1)
	if leaves < 7 || !has(basic, fma|osxsave|avx) {
		return 0
	}
	switch _, extended, _ := cpuid(7); {
	case has(extended, avx2|avx512) && has(xcr0(), zmmState):
		return 8
	case has(extended, avx2) && has(xcr0(), ymmState):
		return 4
	}
	return 0
}

//go:noescape
func denseStrip(p *Product, first, cols, width int)

//go:noescape
func sparseStrip(p *Product, first, cols, width int)

//go:noescape
func sigmoidVector(out, in []float64, width int)

//go:noescape
func timesSlopeVector(out, in []float64, width int)

func cpuid(leaf uint32) (eax, ebx, ecx uint32)

func xcr0() uint32
