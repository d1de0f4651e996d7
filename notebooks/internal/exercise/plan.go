package exercise

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// A Step is one execution of a code cell.
type Step struct {
	Exercise int // its index, or −1 for the steps that set the kernel up
	Source   string
	Added    bool // whether this exercise adds the cell
}

var (
	// mainBody matches the line after which a GoNB cell is the body of main.
	mainBody = regexp.MustCompile(`(?m)^%%`)
	// special matches a line that is a command to GoNB or to the shell.
	special = regexp.MustCompile(`(?m)^[%!].*$`)
	// lasting matches the usual ways in which a cell leaves something behind other than its declarations.
	lasting = regexp.MustCompile(`(?m)^!|^%%?\w|\.Save\w*\b|\bos\.(Write|Create|Mkdir)`)
	// reading matches the usual ways in which a later cell picks that up.
	reading = regexp.MustCompile(`(?m)^!|\.(Load|Read|Open)\w*\(`)
	word    = regexp.MustCompile(`[\pL_][\pL\d_]*`)
)

// Plan returns the cells that one kernel must run to do the exercises in order.
//
// A reader runs the whole notebook, and after each edit all the cells from there on. Most of that
// work would repeat the test of the unchanged book. Only declarations carry over from one GoNB cell
// to the next, so the plan starts with those, and then runs just the cells that an edit can affect.
func Plan(cells []Cell, exercises []Exercise) ([]Step, error) {
	var sources []string
	var steps []Step
	for _, cell := range cells {
		if !cell.Code {
			continue
		}
		sources = append(sources, cell.Source)
		setUp := cell.Source
		if !lasting.MatchString(setUp) {
			setUp = declarations(setUp)
		}
		if strings.TrimSpace(setUp) != "" {
			steps = append(steps, Step{Exercise: -1, Source: setUp})
		}
	}
	for n, e := range exercises {
		before := slices.Clone(sources)
		for _, edit := range e.Edits {
			if count := strings.Count(strings.Join(sources, "\x00"), edit.Old); count != 1 {
				return nil, fmt.Errorf("exercise %q: the code holds `%s` %d times, and not once", e.Title, edit.Old, count)
			}
			i := slices.IndexFunc(sources, func(source string) bool { return strings.Contains(source, edit.Old) })
			sources[i] = strings.Replace(sources[i], edit.Old, edit.New, 1)
		}
		sources = append(sources, e.Cells...)
		changed, wrote := map[string]bool{}, false
		for i, source := range sources {
			added := i >= len(before)
			affected := mentions(source, changed) || wrote && reading.MatchString(source)
			if added || affected || source != before[i] {
				steps = append(steps, Step{Exercise: n, Source: source, Added: added})
				noteDeclared(source, changed)
				wrote = wrote || lasting.MatchString(source)
			}
		}
	}
	return steps, nil
}

// mentions reports whether a cell uses any of the names, outside its strings and comments.
func mentions(source string, names map[string]bool) bool {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	for {
		_, kind, text := s.Scan()
		if kind == token.EOF || kind == token.IDENT && names[text] {
			return kind != token.EOF
		}
	}
}

// declarations returns a cell without the body of main.
func declarations(source string) string { return mainBody.Split(source, 2)[0] }

// noteDeclared adds to names those that a cell declares. A method counts as a change to its type.
func noteDeclared(source string, names map[string]bool) {
	program := "package main\n" + special.ReplaceAllString(declarations(source), "")
	// A cell that does not parse will fail when it runs, with a better message than could be given here.
	file, _ := parser.ParseFile(token.NewFileSet(), "", program, parser.SkipObjectResolution)
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			names[node.Name.Name] = true
			if node.Recv != nil && len(node.Recv.List) > 0 {
				names[word.FindString(program[node.Recv.List[0].Type.Pos()-1:])] = true
			}
		case *ast.TypeSpec:
			names[node.Name.Name] = true
		case *ast.ValueSpec:
			for _, name := range node.Names {
				names[name.Name] = true
			}
		}
	}
}
