package nb

import (
	"bytes"
	"encoding/base64"
	"encoding/gob"
	"fmt"
	"html"
	"image/png"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/sumlab-go/sumlab/analysis/figure"
)

type bundle = map[protocol.MIMEType]any

func init() { gob.Register(map[string]any{}) } // an image's metadata

// Show displays figures and tables, in order. Any other value is printed.
func Show(items ...any) {
	for _, item := range items {
		switch item := item.(type) {
		case *figure.Figure:
			image, width := picture(item)
			if frame != nil {
				fmt.Fprintf(frame, `<img src="data:image/png;base64,%s" width="%d" alt="%s" style="max-width:100%%">`,
					base64.StdEncoding.EncodeToString(image), width, html.EscapeString(item.String()))
				continue
			}
			send(bundle{protocol.MIMEImagePNG: image, protocol.MIMETextPlain: item.String()},
				map[string]any{string(protocol.MIMEImagePNG): map[string]any{"width": width, "alt": item.String()}})
		case *Table:
			Try(item.Err())
			send(bundle{protocol.MIMETextHTML: item.html(), protocol.MIMETextPlain: item.String()}, nil)
		case error:
			Try(item)
		default:
			text := fmt.Sprint(item)
			send(bundle{protocol.MIMETextHTML: "<pre>" + html.EscapeString(text) + "</pre>", protocol.MIMETextPlain: text}, nil)
		}
	}
}

// picture returns a figure as a PNG, and the width at which to show it.
func picture(f *figure.Figure) (image []byte, width int) {
	image = Must(f.PNG())
	return image, Must(png.DecodeConfig(bytes.NewReader(image))).Width / figure.Density
}

// Say shows a sentence in the type of the surrounding prose. Use it for the numbers
// that prose must not hold because a rerun could change them. Unlike printed text,
// it keeps its place among the cell's figures and tables.
func Say(format string, args ...any) {
	sentence("", "", fmt.Sprintf(format, args...))
}

func sentence(htmlPrefix, prefix, text string) {
	send(bundle{
		protocol.MIMETextHTML:  `<p class="tex2jax_ignore mathjax_ignore" style="margin:0.25em 0">` + htmlPrefix + html.EscapeString(text) + "</p>",
		protocol.MIMETextPlain: prefix + text,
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
