package lab

import (
	"encoding/base64"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A fixture is a notebook, or a cell of one, as its JSON has it.
type fixture map[string]any

func prose(source string, tags ...string) fixture {
	return fixture{"cell_type": "markdown", "metadata": fixture{"tags": append([]string{}, tags...)}, "source": source}
}

func result(html string, tags ...string) fixture {
	cell := prose("%%", tags...)
	output := fixture{"output_type": "display_data", "metadata": fixture{}, "data": fixture{"text/html": html}}
	maps.Copy(cell, fixture{"cell_type": "code", "execution_count": 1, "outputs": []fixture{output}})
	return cell
}

// chapter returns an executed notebook. A part of nil means none, as in a reader's own notebook.
func chapter(part any, cells ...fixture) string {
	metadata := fixture{}
	if part != nil {
		metadata["sumlab"] = fixture{"part": part}
	}
	return string(must(json.Marshal(fixture{"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})))
}

// addToBook makes pages in out for notebooks that have just run in the folder from, and returns what the user is told.
func addToBook(t *testing.T, from, out string, chapters map[string]string) string {
	l, said := realLab(t), &strings.Builder{}
	l.log = said
	var paths []string
	for name, text := range chapters {
		write(t, filepath.Join(out, name), text)
		paths = append(paths, filepath.Join(from, name))
	}
	j := must(l.jupyter(t.Context(), kernelOptions{}))
	if err := l.writeBook(t.Context(), j, t.TempDir(), out, paths); err != nil {
		t.Fatal(err)
	}
	return said.String()
}

// matches returns the first group of each match of a pattern.
func matches(pattern, text string) (groups []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		groups = append(groups, match[1])
	}
	return groups
}

// drawn returns the contents of the file behind each picture in some HTML.
func drawn(book, html string) (contents []string) {
	for _, source := range matches(`<img[^>]* src="([^"]*)"`, html) {
		contents = append(contents, read(filepath.Join(book, source)))
	}
	return contents
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func wantList(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheIndexComesFromTheNotebooks(t *testing.T) {
	t.Parallel()
	picture := func(text string) string { return `<img src="data:image/png;base64,` + encoded(text) + `">` }
	out := t.TempDir()
	addToBook(t, out, out, map[string]string{
		"a.ipynb": chapter(nil, prose("# Mine")),
		"b.ipynb": chapter("The paper",
			prose("# First\n\nRead on. <span class=\"lab-only\">Press **Shift+Enter**.</span>\n\n"+
				"- <span class=\"lab-only\">Press Shift+Tab.</span>\n\n<div class=\"lab-only\">\n\nPress Shift.\n\n</div>"),
			prose("Press Shift again.", "lab-only"),
			prose("## Figure 2: a line"), result(picture("two"), "figure-2"),
			prose("## The board"), result("<table><tr><td>it holds</td><td>d</td></tr></table>", "verdicts")),
		"c.ipynb": chapter("Its <claims>", prose("# Third"), result(picture("two again"), "figure-2")),
		"d.ipynb": chapter("The paper", prose("# Second"), result(picture("one"), "figure-1")),
	})
	index, first := read(filepath.Join(out, "index.html")), read(filepath.Join(out, "b.html"))
	_, chapters, _ := strings.Cut(index, `id="chapters"`)
	wantList(t, matches(`<(?:h3|b)>(.*?)<`, chapters),
		"The paper", "First", "Second", "Its &lt;claims&gt;", "Third", "More notebooks", "Mine")
	gallery := matches(`(?s)id="figures"(.*?)<h2`, index)[0]
	wantList(t, drawn(out, gallery), "one", "two")
	wantParts(t, gallery, `href="d.html#see-figure-1"`, `href="b.html#see-figure-2"`, "<b>Figure 2</b> A line")
	wantParts(t, index, `<td>it holds</td><td><a href="d.html">d</a>`, `href="b.html#see-verdicts"`, "Read on.")
	wantParts(t, first, `id="see-figure-2"`, `id="see-verdicts"`, "Read on.", `rel="next" href="d.html"`)
	wantList(t, matches(`(Shift|>Play<|<li></li>)`, index+first))
}

func TestPicturesReachTheBook(t *testing.T) {
	t.Parallel()
	from, out := filepath.Join(t.TempDir(), "notes"), t.TempDir()
	for name, text := range map[string]string{
		"my plot.png": "beside", "files/b.JPG": "below", "../up.svg": "above", "notes.txt": "no picture",
	} {
		write(t, filepath.Join(from, name), text)
	}
	pasted := func(source, name, kind, text string) fixture {
		cell := prose(source)
		cell["attachments"] = fixture{name: fixture{kind: encoded(text)}}
		return cell
	}
	said := addToBook(t, from, out, map[string]string{"a.ipynb": chapter(nil,
		pasted("![a](attachment:image.png)", "image.png", "image/png", "pasted"),
		pasted(`<img src="attachment:image.png" width="200">`, "image.png", "image/png", "pasted too"),
		pasted("![a](attachment:caf%C3%A9%201.jpg)", "café 1.jpg", "image/jpeg", "photograph"),
		prose(`![a](my%20plot.png) <img src="files/b.JPG"> ![a](../up.svg)`),
		prose("![a](attachment:lost.png) ![a](gone.png) ![a](notes.txt)"),
	)})
	wantParts(t, said, "a.ipynb: The picture attachment:lost.png is missing", "gone.png is", "notes.txt is")
	check := func() {
		t.Helper()
		page := read(filepath.Join(out, "a.html"))
		wantList(t, drawn(out, page), "pasted", "pasted too", "photograph", "beside", "below", "above")
		wantParts(t, page, "The picture gone.png is missing")
	}
	check()
	// A later run writes the page again, without knowing where its notebook came from.
	addToBook(t, t.TempDir(), out, map[string]string{"b.ipynb": chapter(nil, prose("# Later"))})
	check()
}
