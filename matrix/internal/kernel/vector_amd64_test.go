//go:build !purego

package kernel

import "testing"

// eachKernel runs a test on the Go loops, and on each width of the assembly.
func eachKernel(t *testing.T, test func(*testing.T)) {
	defer func() { lanes = detectLanes() }()
	for i, name := range []string{"Go", "AVX2", "AVX-512"} {
		t.Run(name, func(t *testing.T) {
			if lanes = 4 * i; lanes > detectLanes() {
				t.Skip("this processor lacks " + name)
			}
			test(t)
		})
	}
}
