package docs_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// liftedProgram prints a reference cost, a gradient check, the cost after the
// page's own training code, and the bytes that each job allocates.
const liftedProgram = `package main

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"github.com/backprop-go/backprop/cg"
	"github.com/backprop-go/backprop/gradcheck"
	"github.com/backprop-go/backprop/matrix"
	"github.com/backprop-go/backprop/network"
)

func allocated(job func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	job()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func main() {
	net, _ := network.FromThetas(
		matrix.FromSlice(2, 3, []float64{.1, .3, .5, .2, .4, .6}),
		matrix.FromSlice(4, 3, []float64{.7, 1.1, 1.5, .8, 1.2, 1.6, .9, 1.3, 1.7, 1, 1.4, 1.8}))
	x, y, lambda := matrix.New(3, 2), net.Targets([]int{3, 1, 2}), 0.0
	for i := range 6 {
		x.Set(i/2, i%2, math.Cos(float64(i+1)))
	}
	cost, grad := net.Backprop(x, y, lambda)
	numerical := gradcheck.Numerical(func(w []float64) float64 {
		return (&network.Network{Sizes: net.Sizes, Weights: w}).Cost(x, y, lambda)
	}, net.Weights)
	fmt.Println(cost, gradcheck.Compare(grad, numerical).Error)

	TRAINING
	fmt.Println(net.Cost(x, y, lambda))

	fmt.Println(allocated(func() { net, _ = network.New(400, 25, 10) }))
	x, y = matrix.New(1, 400), matrix.New(1, 10)
	fmt.Println(allocated(func() { net.Forward(x.Row(0)) }), allocated(func() { net.Backprop(x, y, 1) }))
	bowl := func(w, grad []float64) float64 { grad[0] = 2 * (w[0] - 1); return (w[0] - 1) * (w[0] - 1) }
	fmt.Println(allocated(func() { cg.Minimize(context.Background(), bowl, net.Weights, cg.Options{}) }))
}`

func TestTheFilesToLiftOutWorkAlone(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("needs the go command, and no -short")
	}
	_, section, _ := strings.Cut(read(t, "porting.md"), "## Lift out the training code")
	list, rest, _ := strings.Cut(section, "```go\n")
	training, rest, _ := strings.Cut(rest, "```")
	module := map[string]string{"go.mod": read(t, "../go.mod"), "main.go": strings.Replace(liftedProgram, "TRAINING", training, 1)}
	var lifted string
	for _, link := range regexp.MustCompile(`\]\(\.\./(\S+\.go)\)`).FindAllStringSubmatch(list, -1) {
		module[link[1]] = read(t, "../"+link[1])
		lifted += module[link[1]]
	}
	if found := regexp.MustCompile(`(?m)^var .*|^\s*go .*`).FindString(lifted); found != "" {
		t.Errorf("the files have a global variable or a goroutine: %s", found)
	}
	for _, step := range regexp.MustCompile(`(?m)^\| \d+ \| (.*?) \|`).FindAllStringSubmatch(rest, -1) {
		for name := range strings.SplitSeq(strings.ReplaceAll(step[1], "`", ""), ", ") {
			if !regexp.MustCompile(`(?m)^func (\(.*?\) )?` + name + `\(`).MatchString(lifted) {
				t.Errorf("%s is in none of the files", name)
			}
		}
	}

	folder := t.TempDir()
	for name, text := range module {
		path := filepath.Join(folder, name)
		os.MkdirAll(filepath.Dir(path), 0o777) // WriteFile reports a failure
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	output, err := exec.Command("go", "run", "-C", folder, ".").CombinedOutput()
	var cost, relative, trained, weights, forward, backprop, minimize float64
	if _, scanErr := fmt.Sscan(string(output), &cost, &relative, &trained, &weights, &forward, &backprop, &minimize); err != nil || scanErr != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if !(math.Abs(cost-7.406969856065750) < 1e-12 && relative < 1e-7 && trained < 0.01) { // the cost is NumPy's
		t.Errorf("cost %v, relative error %v, and cost %v after training", cost, relative, trained)
	}

	// Go rounds each allocation up, and adds the slices' headers.
	const w, u = 25*401 + 10*26, 25 + 10
	for _, job := range []struct {
		formula           string
		numbers, measured float64
	}{{"W", w, weights}, {"3U more", 3 * u, forward}, {"W + 3U more", w + 3*u, backprop}, {"7W more", 7 * w, minimize}} {
		bytes := 8 * job.numbers
		if row := fmt.Sprintf("| %s | %.1f kB |", job.formula, bytes/1000); !strings.Contains(rest, row) {
			t.Errorf("the memory table lacks %s", row)
		}
		if !(bytes <= job.measured && job.measured < 1.1*bytes+1000) {
			t.Errorf("%s is %v bytes, but the code allocates %v", job.formula, bytes, job.measured)
		}
	}
}
