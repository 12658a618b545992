//go:build !purego

package matrix

import "testing"

func TestAssemblyKernelEqualsItsGoTwin(t *testing.T) {
	for name, width := range map[string]int{"AVX2": 4, "AVX-512": 8} {
		t.Run(name, func(t *testing.T) {
			if lanes < width {
				t.Skip("this processor lacks " + name)
			}
			checkKernel(t, func(c Dense, a strided, b Dense) { addProductVector(c, a, b, width) }, addProductGo)
		})
	}
}
