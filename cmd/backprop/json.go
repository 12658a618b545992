package main

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/backprop-go/backprop/cmd/internal/cli"
	"github.com/backprop-go/backprop/cmd/internal/verify"
)

// printJSON prints what -json asks for, on one line.
func printJSON[Report trainReport | evalReport | infoReport | verify.Report](w io.Writer, report Report) error {
	text, err := json.Marshal(report)
	if err == nil {
		_, err = fmt.Fprintln(w, cli.SafeJSON(string(text)))
	}
	return err
}
