package nb

import (
	"bytes"
	"encoding/base64"
	"encoding/gob"
	"fmt"
	"html"
	"image/png"
	"regexp"
	"strings"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"
)

type bundle = map[protocol.MIMEType]any

func init() { gob.Register(map[string]any{}) } // an image's metadata

// A picture is a figure. This package does not import package figure, because
// every cell would then wait for gonum/plot and its fonts to be linked, even if it drew nothing.
type picture interface {
	PNG() ([]byte, error)
	fmt.Stringer
}

// density is how many dots of a figure's PNG go to one pixel of the page, along each side.
const density = 2

// Show displays figures and tables, in order. Any other value is printed.
func Show(items ...any) {
	for _, item := range items {
		switch item := item.(type) {
		case picture:
			showFigure(item)
		case *Table:
			Try(item.Err())
			send(bundle{protocol.MIMETextHTML: item.html(), protocol.MIMETextPlain: item.String()}, nil)
		case error:
			Try(item)
		default:
			// This is not a <pre>, whose lines JupyterLab breaks in the middle of a word.
			const block = `<div class="` + noFormulas + `" style="white-space:pre-wrap;font-family:monospace">`
			text := fmt.Sprint(item)
			markup := block + html.EscapeString(text) + "</div>"
			send(bundle{protocol.MIMETextHTML: markup, protocol.MIMETextPlain: text}, nil)
		}
	}
}

// showFigure sends the picture in two forms. JupyterLab gives an image its text alternative
// only when it comes as HTML, while viewers that strip HTML need the plain PNG.
func showFigure(f picture) {
	image, alt := Must(f.PNG()), f.String()
	width := Must(png.DecodeConfig(bytes.NewReader(image))).Width / density
	markup := fmt.Sprintf(`<img src="data:image/png;base64,%s" width="%d" alt="%s" style="max-width:100%%">`,
		base64.StdEncoding.EncodeToString(image), width, html.EscapeString(alt))
	send(bundle{protocol.MIMETextHTML: markup, protocol.MIMEImagePNG: image, protocol.MIMETextPlain: alt},
		map[string]any{string(protocol.MIMEImagePNG): map[string]any{"width": width, "alt": alt}})
}

// Say shows a sentence in the type of the surrounding prose. Use it for the numbers
// that prose must not hold because a rerun could change them. Unlike printed text,
// it keeps its place among the cell's figures and tables.
//
// The format is that of [fmt.Sprintf], except that a per cent sign which starts no verb,
// as in "50% of the runs", need not be doubled.
func Say(format string, args ...any) {
	text := sprintf(format, args)
	paragraph(html.EscapeString(text), text)
}

// percent matches what a per cent sign can be. It may join a number to a word, as in "95%-confidence"; start
// a verb of package fmt, or be doubled, which is the first group; or stand alone.
var percent = regexp.MustCompile(`\d%-?\pL\pL|(%[-+#0-9.*\[\]]*[vTtbcdoOqxXUeEfFgGsp]|%%)|%`)

// sprintf is [fmt.Sprintf] for a format whose plain per cent signs may not be doubled.
func sprintf(format string, args []any) string {
	return fmt.Sprintf(percent.ReplaceAllStringFunc(format, func(match string) string {
		if verb := percent.FindStringSubmatch(match)[1]; verb == "%%" || verb != "" && len(args) > 0 {
			return match
		}
		return strings.Replace(match, "%", "%%", 1)
	}), args...)
}

// noFormulas holds the HTML classes that keep MathJax from reading text between dollar signs as a formula.
const noFormulas = "tex2jax_ignore mathjax_ignore"

// paragraph shows one paragraph, given as HTML and as plain text.
func paragraph(markup, text string) {
	send(bundle{
		protocol.MIMETextHTML:  `<p class="` + noFormulas + `" style="margin:0.25em 0">` + markup + "</p>",
		protocol.MIMETextPlain: text,
	}, nil)
}

// send displays a bundle and waits until the kernel has it, since a cell may end at any moment.
func send(data bundle, metadata map[string]any) {
	if frame != nil {
		fmt.Fprint(frame, data[protocol.MIMETextHTML])
		return
	}
	if !gonbui.IsNotebook {
		fmt.Println(data[protocol.MIMETextPlain])
		return
	}
	bar.clear()
	gonbui.SendData(&protocol.DisplayData{Data: data, Metadata: metadata})
	gonbui.Sync()
}
