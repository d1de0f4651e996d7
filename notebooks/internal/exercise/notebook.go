package exercise

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// A Cell is a cell of a Jupyter notebook.
type Cell struct {
	Code   bool // whether it is code and not Markdown
	Source string
	Shown  []string // the plain text of each of its outputs
}

// Refuted returns the first line of each output that shows a claim which does not hold.
func (c Cell) Refuted() (claims []string) {
	for _, text := range c.Shown {
		if strings.HasPrefix(text, cross) {
			claim, _, _ := strings.Cut(text, "\n")
			claims = append(claims, claim)
		}
	}
	return claims
}

// cross is the mark that nb.Claim gives a claim that does not hold.
const cross = "✗"

// multiline is text in a notebook file, where it may be a string or a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(m))
	}
	*m = multiline(strings.Join(lines, ""))
	return nil
}

// Read returns the cells of a notebook file.
func Read(path string) ([]Cell, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file struct {
		Cells []struct {
			Type    string `json:"cell_type"`
			Source  multiline
			Outputs []struct {
				Text multiline
				Data struct {
					Text multiline `json:"text/plain"`
				}
			}
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	cells := make([]Cell, len(file.Cells))
	for i, cell := range file.Cells {
		cells[i] = Cell{Code: cell.Type == "code", Source: string(cell.Source)}
		for _, output := range cell.Outputs {
			cells[i].Shown = append(cells[i].Shown, string(output.Text+output.Data.Text))
		}
	}
	return cells, nil
}
