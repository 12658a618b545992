// Backprop runs the neural-network exercise on handwritten digits, and trains
// and uses networks on your own data. Run "backprop -h" for its commands.
package main

import (
	"fmt"
	"slices"

	"github.com/backprop-go/backprop/cmd/internal/cli"
)

// commands lists the subcommands in the order of the help.
var commands = []struct {
	name, summary string
	run           cli.Command
}{
	{"tour", "do the whole exercise on the handwritten digits", runTour},
	{"train", "train a network on your own data, or on the digits, and save it", runTrain},
	{"eval", "print a model's cost, accuracy and confusion matrix", runEval},
	{"predict", "label new examples, or pictures of digits", runPredict},
	{"show", "draw a model's answers, its hidden units, or examples", runShow},
	{"export", "write a model as one file of C or Go, for a microcontroller", runExport},
	{"info", "list the variables of a MAT-file", runInfo},
	{"digits", "write the built-in digits and network as MAT-files", runDigits},
	{"trace", "print every value of backpropagation, under its equation", runTrace},
	{"verify", "find the first wrong value in your own backpropagation", runVerify},
}

func main() { cli.Main("backprop", dispatch) }

func dispatch(env cli.Env, args []string) error {
	if len(args) == 0 {
		fmt.Fprint(env.Stderr, overview())
		return cli.Usage("name a command")
	}
	if slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]) {
		if len(args) == 1 {
			fmt.Fprint(env.Stdout, overview())
			return nil
		}
		args = []string{args[1], "-h"}
	}
	for _, command := range commands {
		if command.name == args[0] {
			return command.run(env, args[1:])
		}
	}
	return cli.Usage(fmt.Sprintf("unknown command %q; see backprop -h", args[0]))
}

func overview() string {
	text := "usage: backprop COMMAND [files] [flags]\n\n"
	for _, command := range commands {
		text += fmt.Sprintf("  %-8s %s\n", command.name, command.summary)
	}
	return text + "\nbackprop COMMAND -h lists a command's flags.\n"
}
