package lab

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-rod/rod"
	"github.com/go-rod/rod/lib/input"

	"github.com/sumlab-go/sumlab/cmd/sumlab/lab/labtest"
	"github.com/sumlab-go/sumlab/notebooks/nb/playground"
)

// A tab is what the tests of the toys need from a browser. [labtest.Firefox] is one.
type tab interface {
	Open(address string)
	Eval(expression string) string
	Click(x, y int)
	Type(keys string)
}

type chromiumTab struct{ page *rod.Page }

func (c chromiumTab) Open(address string) { c.page.MustNavigate(address).MustWaitLoad() }

func (c chromiumTab) Eval(expression string) string {
	return fmt.Sprint(c.page.MustEval("() => " + expression).Val())
}

func (c chromiumTab) Click(x, y int) {
	c.page.Mouse.MustMoveTo(float64(x), float64(y)).MustClick("left")
}

func (c chromiumTab) Type(keys string) {
	named := map[string]input.Key{labtest.Enter: input.Enter, labtest.ArrowLeft: input.ArrowLeft}
	for _, character := range keys {
		key, isNamed := named[string(character)]
		if !isNamed {
			key = input.Key(character)
		}
		c.page.Keyboard.MustType(key)
	}
}

// A player is someone at the toys, in either browser.
type player struct {
	tab
	t *testing.T
}

// await waits until a JavaScript expression is truthy, and returns it.
func (p player) await(format string, args ...any) string {
	return p.Eval(fmt.Sprintf(`(async () => {
		for (const end = Date.now() + %d; Date.now() < end; await new Promise(wake => setTimeout(wake, 50))) {
			const value = %s;
			if (value) return value;
		}
		throw new Error("it never came");
	})()`, labtest.Patience.Milliseconds()/2, fmt.Sprintf(format, args...)))
}

// property returns a property of the element that a selector finds.
func (p player) property(selector, name string) string {
	return p.Eval(fmt.Sprintf(`document.querySelector(%q).%s`, selector, name))
}

// press clicks on the first element that a selector finds and that holds a text.
func (p player) press(selector, text string) {
	var x, y int
	must(fmt.Sscan(p.await(`[...document.querySelectorAll(%q)]
		.filter(e => e.textContent.includes(%q)).slice(0, 1).map(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return Math.round(box.x + box.width / 2) + " " + Math.round(box.y + box.height / 2);
	})[0]`, selector, text), &x, &y))
	p.Click(x, y)
}

// enter types over the text in a field, and presses Enter.
func (p player) enter(label, text string) {
	field := fmt.Sprintf(`input[aria-label=%q]`, label)
	p.press(field, "")
	p.property(field, "select()")
	p.Type(text + labtest.Enter)
}

// says waits until a toy has answered, and returns its sentences.
func (p player) says(toy string) string {
	return p.await(`document.querySelector("#toy-%s[aria-busy=false] .says")?.textContent`, toy)
}

// agrees checks that a toy shows what the library gives outside the browser.
func (p player) agrees(toy string, view playground.View) {
	p.t.Helper()
	var figures []string
	for _, figure := range view.Figures {
		figures = append(figures, figure.String())
	}
	p.want("the sentences of "+toy, p.says(toy), strings.Join(view.Sentences, ""))
	p.want("the pictures of "+toy, p.pictures(toy), strings.Join(figures, "\n"))
}

// pictures returns the text alternatives of the pictures that a toy has drawn.
func (p player) pictures(toy string) string {
	return p.Eval(`[...document.querySelectorAll("#toy-` + toy + ` img")]
		.filter(image => image.naturalWidth).map(image => image.alt).join("\n")`)
}

// labels returns the names of the classes that a selector finds in the picker.
func (p player) labels(selector string) string {
	return p.Eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].map(label => label.textContent).join(" ")`, selector))
}

func (p player) want(what, got, want string) {
	p.t.Helper()
	if got != want {
		p.t.Errorf("%s: got %q, want %q", what, got, want)
	}
}
