package kernel

import (
	"syscall"
	"testing"
	"unsafe"
)

// fenced returns memory with a page on either side that faults when touched.
func fenced(t *testing.T) []float64 {
	const size = 1 << 18
	page := syscall.Getpagesize()
	all, err := syscall.Mmap(-1, 0, size+2*page, syscall.PROT_NONE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { syscall.Munmap(all) })
	if err := syscall.Mprotect(all[page:page+size], syscall.PROT_READ|syscall.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*float64)(unsafe.Pointer(&all[page])), size/8)
}

// Run this under qemu-x86_64 too, which faults on the unused part of a masked load.
func TestNoKernelTouchesAGuardPage(t *testing.T) {
	var atStart, atEnd [3]func(int) []float64
	for i := range 3 {
		memory := fenced(t)
		atStart[i] = func(n int) []float64 { return memory[:n:n] }
		atEnd[i] = func(n int) []float64 { return memory[len(memory)-n:] }
	}
	eachKernel(t, func(t *testing.T) {
		for _, memory := range [][3]func(int) []float64{atStart, atEnd} {
			checkProducts(t, memory)
			checkElementwise(t, memory)
		}
	})
}
