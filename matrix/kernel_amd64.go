//go:build !purego

package matrix

// lanes is how many numbers the processor's vector registers hold: 8 with
// AVX-512, 4 with AVX2 and FMA, and 0 if the assembly cannot run.
var lanes = detectLanes()

func addProduct(c Dense, a strided, b Dense) {
	if lanes == 0 {
		addProductGo(c, a, b)
	} else {
		addProductVector(c, a, b, lanes)
	}
}

const (
	tileRows  = 5
	tileDepth = 100 // rows of b that stay in the fastest cache
)

// A tile is a part of c += a·b that is five rows high and two vectors wide.
type tile struct {
	c, a         [tileRows]*float64 // where each row starts
	b            *float64
	aStep, bStep int // in bytes, from one term of the sum to the next
	cols, depth  int // columns in use, and terms in the sum
}

// addProductVector sets c += a·b, tile by tile.
func addProductVector(c Dense, a strided, b Dense, lanes int) {
	t := tile{aStep: 8 * a.across, bStep: 8 * b.stride}
	for p := 0; p < b.rows; p += tileDepth {
		t.depth = min(tileDepth, b.rows-p)
		for j := 0; j < c.cols; j += 2 * lanes {
			t.cols, t.b = min(2*lanes, c.cols-j), &b.data[p*b.stride+j]
			for top := 0; top < c.rows; top += tileRows {
				// At the bottom edge the last row stands in for the missing
				// ones. It is computed more than once, with the same result.
				for r := range tileRows {
					i := min(top+r, c.rows-1)
					t.c[r], t.a[r] = &c.data[i*c.stride+j], &a.data[i*a.down+p*a.across]
				}
				if lanes == 8 {
					tileAVX512(&t)
				} else {
					tileAVX2(&t)
				}
			}
		}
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
func tileAVX2(t *tile)

//go:noescape
func tileAVX512(t *tile)

func cpuid(leaf uint32) (eax, ebx, ecx uint32)

func xcr0() uint32
