package landscape

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/internal/jsonfile"
	"github.com/sumlab-go/sumlab/internal/atomicfile"
	"github.com/sumlab-go/sumlab/sumnet"
)

// censusFormat is the version of a census in JSON. It rises whenever an older reader would misread a file.
// A new key does not raise it, because an older reader passes over the keys that it does not know.
// Format 2 gave networks their scales and the order of their inputs. A file of format 1 has neither, and needs neither.
const censusFormat = 2

// maxCensusFile is above the size in bytes of the largest census that can be taken, even when it is indented.
const maxCensusFile = 4 << 30

// MarshalJSON writes the census with its format number.
func (c Census) MarshalJSON() ([]byte, error) {
	type fields Census
	return json.Marshal(struct {
		Format int `json:"format"`
		fields
	}{censusFormat, fields(c)})
}

// WithData returns the census with the rows of its table in it, so that [Settings.Rebuild] needs nothing else.
// Whoever gets its file then gets the data. It is an error if these are not the rows that the census was taken of.
func (c Census) WithData(data sumnet.Dataset) (Census, error) {
	if c.Settings.Energy == nil {
		return Census{}, errors.New("the census is not of a network on a table, so there are no rows to add")
	}
	recipe, err := c.Settings.Energy.WithData(data)
	if err != nil {
		return Census{}, err
	}
	c.Settings.Energy = &recipe
	return c, nil
}

// Save writes the census as JSON. The file appears whole or not at all.
// Of a table of data it holds a fingerprint and no rows, unless the census comes from [Census.WithData].
func (c Census) Save(path string) error {
	data, err := json.Marshal(c)
	if err != nil {
		return fmt.Errorf("cannot save the census as %s: %w", path, err)
	}
	return atomicfile.WriteText(path, ".json", append(data, '\n'))
}

// LoadCensus reads a saved census back, bit for bit.
func LoadCensus(path string) (Census, error) {
	file, err := jsonfile.Read(path, maxCensusFile)
	if err != nil {
		return Census{}, err
	}
	var header struct{ Format int }
	switch err := file.Decode(&header); {
	case err != nil:
		return Census{}, fmt.Errorf("%s is truncated, damaged or not a saved census: %w", path, err)
	case header.Format > censusFormat:
		return Census{}, fmt.Errorf("%s has format %d, from a newer sumlab; this one reads up to format %d",
			path, header.Format, censusFormat)
	case header.Format < 1:
		return Census{}, fmt.Errorf("%s is not a saved census: it has no format number", path)
	}
	var c Census
	if err = file.Decode(&c); err == nil {
		err = c.check()
	}
	if err != nil {
		return Census{}, fmt.Errorf("%s is damaged or is not a saved census: %w", path, err)
	}
	return c, nil
}

// check makes sure that the parts of a census agree.
func (c Census) check() error {
	starts, dim, total := c.Settings.Starts.N, len(c.Settings.Params), c.Diverged
	if r := c.Settings.Energy; r != nil && (r.Network == nil || !slices.Equal(r.Network.Params(), c.Settings.Params)) {
		return errors.New("its network does not have its parameters")
	}
	for i, g := range c.Groups {
		if total += g.Count; len(g.X) != dim {
			return fmt.Errorf("group %d has %d weights for %d parameters", i, len(g.X), dim)
		}
	}
	if starts < 1 || total != starts || c.Ends != nil && len(c.Ends) != starts {
		return fmt.Errorf("it has %d starts, but %d in its groups and %d ends", starts, total, len(c.Ends))
	}
	for i, end := range c.Ends {
		if end.Group < -1 || end.Group >= len(c.Groups) || end.Group >= 0 && len(end.X) != dim {
			return fmt.Errorf("end %d does not fit the groups", i)
		}
	}
	return nil
}
