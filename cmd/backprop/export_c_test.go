//go:build cc

// These tests need C compilers and emulators, so they run only with -tags cc.
// .ci/run installs those, and .ci/export holds the programs.

package main

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// compile runs a compiler, for which every warning is an error.
func compile(t *testing.T, command string, more ...string) {
	t.Helper()
	runProgram(t, nil, append(strings.Fields(command+" -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror -I."), more...)...)
}

func TestTheCExport(t *testing.T) {
	programs, err := filepath.Abs("../../.ci/export")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(contents(t, "../../docs/porting.md"), "```c\n")
	example, _, _ = strings.Cut(example, "```")
	var all string
	for _, c := range exportCases(t) {
		for _, integer := range []bool{false, true} {
			name := c.name + map[bool]string{false: "_f", true: "_q"}[integer]
			report := succeed(t, "export", c.model, c.data, "-o", name+".h", fmt.Sprint("-int8=", integer))
			all += fmt.Sprintf("#include \"%s.h\"\n#include \"%[1]s.h\"\n", name)
			with := func(program string, more ...string) []string {
				return slices.Concat([]string{"-include", name + ".h", "-DEXPORT(x)=" + name + "_##x", filepath.Join(programs, program), "-o", "program", "-lm"}, more)
			}

			t.Run(name+" on this machine", func(t *testing.T) {
				compile(t, "gcc -std=c99 -O2 -fsanitize=undefined,float-cast-overflow,bounds-strict -fno-sanitize-recover", with("host.c")...)
				if agreed, examples := c.agreement(t, c.data, "./program"); !strings.Contains(report, fmt.Sprintf(" %d of %d ", agreed, examples)) {
					t.Errorf("it agrees on %d of %d, but export said:\n%s", agreed, examples, report)
				}
				if agreed, examples := c.agreement(t, c.test, "./program"); 100*agreed < 97*examples || !integer && agreed < examples {
					t.Errorf("it agrees on %d of %d in %s", agreed, examples, c.test)
				}

				// The sanitizer stops the program if one of these gives no label, or overflows.
				var extremes []byte
				values := []float64{math.Inf(1), math.Inf(-1), math.NaN(), math.MaxFloat32, -math.MaxFloat32, 1e-45, 0}
				for i := range 20000 {
					extremes = binary.NativeEndian.AppendUint32(extremes, math.Float32bits(float32(values[i*i/97%len(values)])))
				}
				runProgram(t, extremes, "./program")
			})

			t.Run(name+" on a Cortex-M0", func(t *testing.T) {
				compile(t, "arm-none-eabi-gcc -std=c99 -Os -mcpu=cortex-m0 -mthumb -nostartfiles --specs=nano.specs", with("cortex.c", "-T", filepath.Join(programs, "cortex.ld"))...)
				runProgram(t, nil, strings.Fields("timeout 20 qemu-system-arm -M microbit -display none -nic none -semihosting -kernel program")...)
			})

			if c.name == "digits" {
				continue // an AVR copies its constants into RAM, and has too little
			}
			t.Run(name+" on an AVR, whose int has 16 bits", func(t *testing.T) {
				compile(t, "avr-g++ -std=gnu++11 -Os -mmcu=atmega2560 -x c++", with("avr.c")...)
				if said := runProgram(t, nil, strings.Fields("timeout 20 simavr -m atmega2560 -f 16000000 program")...); !strings.Contains(said, "passed") {
					t.Error(said)
				}
			})
		}
	}

	t.Run("all in one program, from C and from C++", func(t *testing.T) {
		putFile(t, "a.c", all+"int other(void) { return deep_q_selftest(); }\n")
		putFile(t, "b.cpp", all+"extern \"C\" int other(void);\nint main() { return other() + deep_q_selftest() + deep_f_selftest(); }\n")
		compile(t, "gcc -std=c99 -O2 -c a.c")
		compile(t, "g++ -std=c++11 -O2 b.cpp a.o -o program")
		runProgram(t, nil, "./program")
	})

	t.Run("a program pays only for what it calls", func(t *testing.T) {
		for call, want := range map[string]string{
			"digits_q_predict_int8((const int8_t *)x)": "__aeabi_lmul memcpy", // no floats
			"digits_f_predict((const float *)x)":       "expf memcpy",
		} {
			cpu := "-mcpu=cortex-m0"
			if strings.Contains(want, "expf") {
				cpu = "-mcpu=cortex-m4 -mfloat-abi=hard"
			}
			putFile(t, "a.c", all+"int run(const void *x) { return "+call+"; }\n")
			compile(t, "arm-none-eabi-gcc -std=c99 -Os -mthumb -c a.c "+cpu)
			for line := range strings.Lines(runProgram(t, nil, "arm-none-eabi-nm", "-P", "a.o")) {
				symbol, kind := strings.Fields(line)[0], strings.Fields(line)[1]
				constant := kind == "r" && strings.HasPrefix(symbol, call[:len("digits_q_")])
				if !constant && kind != "t" && kind != "T" && !(kind == "U" && slices.Contains(strings.Fields(want), symbol)) {
					t.Errorf("%s brings in %s", call, line)
				}
			}
		}
	})

	t.Run("the example on the porting page", func(t *testing.T) {
		succeed(t, "export", "format1.mat", "flowers.csv", "-o", "flowers.h", "-int8")
		putFile(t, "a.c", example)
		compile(t, "gcc -std=c99 a.c -o program")
		if said := runProgram(t, nil, "./program"); !strings.Contains(example, "// "+said) {
			t.Errorf("it prints %q", said)
		}
	})

	t.Run("the self-test notices a wrong answer", func(t *testing.T) {
		putFile(t, "a.c", strings.Replace(contents(t, "sensor_q.h"), "z > largest", "z < largest", 1)+"int main(void) { return !sensor_q_selftest(); }\n")
		compile(t, "gcc -std=c99 a.c -o program")
		runProgram(t, nil, "./program")
	})
}
