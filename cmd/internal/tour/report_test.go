package tour

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/backprop-go/backprop/cmd/internal/cli"
)

func TestAMissFailsTheTour(t *testing.T) {
	cases := []struct {
		got  float64
		want error
	}{
		{0.2876294, nil},
		{0.2876296, cli.ErrReported},
		{math.NaN(), cli.ErrReported},
	}
	for _, c := range cases {
		var output strings.Builder
		r := Report{env: cli.Env{Stdout: &output}}
		r.number(6, "J", c.got, 0.287629, true)
		if err := r.conclude(); !errors.Is(err, c.want) || strings.Contains(output.String(), "MISS") != (c.want != nil) {
			t.Errorf("%v: got error %v and %q", c.got, err, &output)
		}
	}
}
