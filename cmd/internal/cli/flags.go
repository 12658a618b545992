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
	set := flag.NewFlagSet(name, flag.ContinueOnError)
	set.SetOutput(io.Discard)
	return Flags{set, operands, about}
}

// Operands parses args, in which flags may stand anywhere before "--", and
// returns the other arguments. Their number must lie between least and most.
// For -h it prints the help and returns flag.ErrHelp.
func (f Flags) Operands(env Env, args []string, least, most int) ([]string, error) {
	usage := strings.TrimSpace(f.Name()+" "+f.operands) + " [flags]"
	var operands []string
	for len(args) > 0 {
		err := f.parse(args)
		if errors.Is(err, flag.ErrHelp) {
			fmt.Fprintf(env.Stdout, "usage: %s\n\n%s\n\n", usage, f.about)
			f.SetOutput(env.Stdout)
			f.PrintDefaults()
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

// parse is Parse with whole numbers in decimal. Package flag reads them as Go
// source, where 010 is 8 and 08 is an error.
func (f Flags) parse(args []string) error {
	originals := map[*flag.Flag]flag.Value{}
	f.VisitAll(func(fl *flag.Flag) {
		if value, ok := fl.Value.(flag.Getter); ok {
			switch value.Get().(type) {
			case int, int64, uint, uint64:
				originals[fl], fl.Value = value, decimal{value}
			}
		}
	})
	err := f.Parse(args)
	for fl, value := range originals {
		fl.Value = value // so that the help can name its type
	}
	return err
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
