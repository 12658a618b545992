package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"math/big"
	"strings"
)

// Flags is a flag set that also knows its command's help.
type Flags struct {
	*flag.FlagSet
	operands, about string
}

// NewFlags returns the flags of the command name, such as "backprop eval".
// Its help shows operands, such as "MODEL [DATA]", and then about.
func NewFlags(name, operands, about string) Flags {
	return Flags{flag.NewFlagSet(name, flag.ContinueOnError), operands, about}
}

// Operands parses args, in which flags may stand anywhere before "--", and
// returns the other arguments. Their number must lie between least and most.
// For -h it prints the help and returns flag.ErrHelp.
func (f Flags) Operands(env Env, args []string, least, most int) ([]string, error) {
	usage := strings.TrimSpace(f.Name()+" "+f.operands) + " [flags]"
	var help strings.Builder // written first, while the flags still have their own types
	f.SetOutput(&help)
	f.PrintDefaults()
	f.SetOutput(io.Discard)
	f.Usage = func() {}
	f.VisitAll(makeDecimal)

	var operands []string
	for len(args) > 0 {
		err := f.Parse(args)
		if errors.Is(err, flag.ErrHelp) {
			fmt.Fprintf(env.Stdout, "usage: %s\n\n%s\n\n%s", usage, f.about, &help)
			return nil, err
		}
		if err != nil {
			return nil, Usage(fmt.Sprintf("%v; see %s -h", err, f.Name()))
		}
		rest := f.Args()
		if used := len(args) - len(rest); len(rest) == 0 || used > 0 && args[used-1] == "--" {
			operands = append(operands, rest...)
			break
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	if len(operands) < least {
		return nil, Usage("a file name is missing; usage: " + usage)
	}
	if len(operands) > most {
		return nil, Usage(fmt.Sprintf("unexpected argument %q; usage: %s", operands[most], usage))
	}
	return operands, nil
}

// Given reports whether the user set the named flag.
func (f Flags) Given(name string) bool {
	given := false
	f.Visit(func(set *flag.Flag) { given = given || set.Name == name })
	return given
}

// makeDecimal makes a flag read whole numbers in decimal. Package flag reads
// them as Go source, where 010 is 8 and 08 is an error.
func makeDecimal(f *flag.Flag) {
	if value, ok := f.Value.(flag.Getter); ok {
		switch value.Get().(type) {
		case int, int64, uint, uint64:
			f.Value = decimal{value}
		}
	}
}

type decimal struct{ flag.Value }

func (d decimal) Set(text string) error {
	n, ok := new(big.Int).SetString(text, 10)
	if !ok {
		return errors.New("give a whole number, such as 10")
	}
	if d.Value.Set(n.String()) != nil {
		return errors.New("the number is out of range")
	}
	return nil
}
