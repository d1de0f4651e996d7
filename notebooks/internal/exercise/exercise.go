package exercise

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// An Exercise is one of the things to try.
type Exercise struct {
	Title   string // with its number
	Edits   []Edit
	Cells   []string // the code cells that it adds at the end
	Refutes bool     // whether its text says that a claim of the notebook turns false
}

// An Edit replaces text that occurs once in a notebook's code.
type Edit struct{ Old, New string }

var (
	heading     = regexp.MustCompile(`(?m)^### (.*)$`)
	answer      = regexp.MustCompile(`(?s)<details><summary>Answer</summary>\n\n.*\S.*\n\n</details>`)
	newCell     = regexp.MustCompile("(?ms)^```go\n(.*?)\n```$")
	replacement = regexp.MustCompile("(?i)\\breplace\\s+`([^`]+)`(?:\\s+with\\s+`([^`]+)`)?")
)

// Parse returns the exercises of a notebook, in order.
func Parse(cells []Cell) ([]Exercise, error) {
	var prose strings.Builder
	hasControls := false
	for _, cell := range cells {
		if !cell.Code {
			prose.WriteString(cell.Source + "\n\n")
		}
		hasControls = hasControls || cell.Code && strings.Contains(cell.Source, "nb.NewPanel")
	}
	_, section, _ := strings.Cut(prose.String(), "## Things to try\n")
	texts := heading.Split(section, -1)
	var exercises []Exercise
	for i, match := range heading.FindAllStringSubmatch(section, -1) {
		e, err := parseOne(match[1], texts[i+1])
		switch {
		case err != nil:
		case !strings.HasPrefix(e.Title, fmt.Sprintf("%d. ", i+1)):
			err = fmt.Errorf("its heading should start with the number %d", i+1)
		case len(e.Edits)+len(e.Cells) == 0 && !hasControls:
			err = errors.New("it has neither an edit nor a new cell")
		}
		if err != nil {
			return nil, fmt.Errorf("exercise %q: %w", e.Title, err)
		}
		exercises = append(exercises, e)
	}
	return exercises, nil
}

func parseOne(title, text string) (Exercise, error) {
	e := Exercise{Title: title, Refutes: strings.Contains(text, cross)}
	if !answer.MatchString(text) {
		return e, errors.New("it needs an answer between <details><summary>Answer</summary> and </details>, " +
			"with an empty line before and after the text")
	}
	for _, match := range newCell.FindAllStringSubmatch(text, -1) {
		e.Cells = append(e.Cells, match[1])
	}
	for _, match := range replacement.FindAllStringSubmatch(newCell.ReplaceAllString(text, ""), -1) {
		if match[2] == "" {
			return e, fmt.Errorf("%q should go on: with `the new text`", match[0])
		}
		e.Edits = append(e.Edits, Edit{match[1], match[2]})
	}
	return e, nil
}
