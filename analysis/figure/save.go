package figure

// PNG returns the figure as an image, with two dots to each pixel of its size, to be sharp on a high-density screen.
func (f *Figure) PNG() ([]byte, error) { return f.drawing().PNG() }

// SVG returns the figure as vector graphics, with real text and its fonts embedded.
func (f *Figure) SVG() ([]byte, error) { return f.drawing().SVG() }

// Save writes the figure to a file whose name ends in .png, .svg or .pdf. In the last two, text
// stays text and its fonts are embedded. A name that ends in .csv is passed to [Figure.SaveCSV].
//
// The fonts are Liberation Sans and, for symbols that it lacks, DejaVu Sans. Neither has Chinese, Japanese or Korean
// glyphs. A file embeds only the glyphs that it uses. To type others in an editor, install those fonts, or use Arial,
// which has the same widths. Subscripts and superscripts are separate pieces of text.
//
// A pixel of the figure's size is one point of a PDF. The same figure always gives the same bytes, so a PDF is dated
// 1970.
func (f *Figure) Save(path string) error { return f.drawing().Save(path) }

// SaveCSV writes the numbers that the figure draws to a file, with all their digits. There is one
// row for each point, bar, cell or synapse, and the columns are the same for every figure:
//
//   - panel: the title of the chart, or its number if it has none.
//   - series: the series' number within its chart, since several may share a name.
//   - name: its name in the legend.
//   - mark: line, steps, points, bars, mark, rule, cells, synapses or thresholds.
//   - x, y: the position. For a bar, x is its category and y its own length, even if it is stacked.
//     The category of a census's bar is its energy, or nothing if it pools several. A synapse runs from x to y.
//   - low, high: the ends of the interval around y.
//   - value: what the colour of a cell or a synapse stands for; an eigenvalue with its sign.
//   - label: the text beside it, or the name of its example.
func (f *Figure) SaveCSV(path string) error { return f.drawing().SaveCSV(path) }
