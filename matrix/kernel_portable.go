//go:build !amd64 || purego

package matrix

func addProduct(c Dense, a strided, b Dense) { addProductGo(c, a, b) }
