package exercise

import (
	"slices"
	"strings"
	"testing"
)

const folded = "\n\n<details><summary>Answer</summary>\n\nSo it is.\n\n</details>\n\n"

func plan(text string) ([]Step, error) {
	cells := []Cell{
		{Code: true, Source: "const size = 1"},
		{Code: true, Source: "func area() int { return size * size }\n%%\nshow(0)"},
		{Code: true, Source: "%%\nshow(area())"},
		{Code: true, Source: "%%\nshow(7) // no size"},
		{Code: true, Source: "%%\ntable().SaveCSV(name)"},
		{Source: "## Things to try\n\n" + text},
	}
	exercises, err := Parse(cells)
	if err != nil {
		return nil, err
	}
	return Plan(cells, exercises)
}

func TestPlanRunsWhatAnEditCanAffect(t *testing.T) {
	got, err := plan("### 1. Larger\n\nReplace `size = 1` with `size = 2`." + folded +
		"### 2. More\n\nNow replace `show(7)`\nwith `show(8)`, and run:\n\n```go\n%%\nshow(9)\n```" + folded +
		"### 3. In order\n\nReplace `show(9)` with `show(10)`." + folded)
	want := []Step{
		{-1, "const size = 1", false},
		{-1, "func area() int { return size * size }\n", false},
		{-1, "%%\ntable().SaveCSV(name)", false},
		{0, "const size = 2", false},
		{0, "func area() int { return size * size }\n%%\nshow(0)", false},
		{0, "%%\nshow(area())", false},
		{1, "%%\nshow(8) // no size", false},
		{1, "%%\nshow(9)", true},
		{2, "%%\nshow(10)", false},
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %#v and the error %v, want %#v", got, err, want)
	}
}

func TestFaultyExercisesAreRefused(t *testing.T) {
	for want, text := range map[string]string{
		"0 times":         "### 1. A\n\nReplace `size = 5` with `size = 2`." + folded,
		"3 times":         "### 1. A\n\nReplace `show` with `print`." + folded,
		"should go on":    "### 1. A\n\nReplace `size = 1` by `size = 2`." + folded,
		"needs an answer": "### 1. A\n\nReplace `size = 1` with `size = 2`.",
		"neither":         "### 1. A\n\nThink." + folded,
		"the number 1":    "### 2. A\n\nReplace `size = 1` with `size = 2`." + folded,
	} {
		if _, err := plan(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}
