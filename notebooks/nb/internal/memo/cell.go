//nolint:staticcheck // The parser's resolution of names suffices for one file; go/types would slow every link.
package memo

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A cell is the program that GoNB made of a cell and of all earlier declarations,
// seen from one call of Cache.
type cell struct {
	source []byte
	files  *token.FileSet
	file   *ast.File
	call   *ast.CallExpr

	// What the values of the listed variables tell us.
	types      []reflect.Type        // one for each variable, where known
	named      []string              // the cell's own types and functions that occur in them
	held       []use                 // the types and functions of other packages that do
	noted      map[reflect.Type]bool // the types that held covers
	hasContext bool                  // whether a context does

	reached   map[ast.Node]bool
	texts     map[string]bool     // the source that goes into the key
	selectors []*ast.SelectorExpr // those in that source which may start with a package
	refusal   error               // the first mistake that the author must mend
	doubt     error               // the first reason why a kept result might be stale
	history   bool                // follow variables to their declarations, and ask for no listing
}

func readCell(path string, line int) (*cell, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	c := &cell{source: source, files: token.NewFileSet(), reached: map[ast.Node]bool{}, texts: map[string]bool{}}
	if c.file, err = parser.ParseFile(c.files, path, source, 0); err != nil {
		return nil, err
	}
	for node := range ast.Preorder(c.file) {
		call, ok := node.(*ast.CallExpr)
		if !ok || len(call.Args) == 0 || c.files.Position(call.Lparen).Line != line ||
			!cacheName.MatchString(c.text(call.Fun)) {
			continue
		}
		if c.call != nil {
			return nil, misuse("start each call on a line of its own")
		}
		c.call = call
	}
	if c.call == nil {
		return nil, errors.New("the call is not in the cell's source")
	}
	return c, nil
}

var cacheName = regexp.MustCompile(`^(\w+\.)?Cache(\[|$)`)

func (c *cell) text(node ast.Node) string {
	return string(c.source[c.files.Position(node.Pos()).Offset:c.files.Position(node.End()).Offset])
}

// argument returns the source of the i-th listed variable.
func (c *cell) argument(i int) string { return c.text(c.call.Args[min(i+1, len(c.call.Args)-1)]) }

// code returns the source of the cached function and of all that it reaches.
func (c *cell) code() ([]string, error) {
	for _, name := range c.named {
		c.reachNamed(name)
	}
	c.reach(c.call.Args[0])
	for _, decl := range c.file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name == "init" {
			c.texts[c.text(f)] = true
		}
	}
	return append([]string{c.text(c.call.Args[0])}, slices.Sorted(maps.Keys(c.texts))...), cmp.Or(c.refusal, c.doubt)
}

// refuse notes a mistake that fails the cell.
func (c *cell) refuse(format string, args ...any) {
	c.refusal = cmp.Or(c.refusal, misuse(format, args...))
}

// distrust notes a reason to compute the result afresh every time.
func (c *cell) distrust(format string, args ...any) {
	c.doubt = cmp.Or(c.doubt, fmt.Errorf(format, args...))
}

// reach adds a piece of source to the key, with whatever it refers to outside itself.
func (c *cell) reach(root ast.Node) {
	if c.reached[root] {
		return
	}
	c.reached[root], c.texts[c.text(root)] = true, true
	keys := map[*ast.Ident]keyRole{}
	for node := range ast.Preorder(root) {
		c.checkChanges(node)
		switch node := node.(type) {
		case *ast.CompositeLit:
			if node.Type != nil { // one with no type was seen as part of the literal around it
				c.noteKeys(node, node.Type, keys)
			}
		case *ast.SelectorExpr:
			c.reachImport(node)
		case *ast.CallExpr:
			if method, ok := node.Fun.(*ast.SelectorExpr); ok && c.hasContext && method.Sel.Name == "Value" {
				c.distrust("the values in a context cannot be compared: list what %s returns", c.text(node))
			}
		case *ast.Ident:
			object, role := node.Obj, keys[node]
			if object == nil && role != notAKey {
				object = c.file.Scope.Lookup(node.Name) // the parser gives up on a key that is declared later
			}
			switch {
			case object == nil || role == fieldName || root.Pos() <= object.Pos() && object.Pos() < root.End():
			case role == fieldOrValue && object.Kind == ast.Var && c.listedAt(object) < 0:
				c.distrust("the key %s may be a field or the variable of that name: rename or list the variable", node.Name)
			default:
				c.reachObject(object)
			}
		}
	}
}

// reachObject reaches the declaration of a name, or checks that the variable of that name is listed.
func (c *cell) reachObject(object *ast.Object) {
	switch decl := object.Decl.(type) {
	case *ast.FuncDecl:
		c.reach(decl)
	case *ast.TypeSpec:
		c.reachNamed(object.Name)
	default:
		spec, _ := decl.(*ast.ValueSpec)
		switch {
		case object.Kind == ast.Con:
			c.reach(c.group(spec))
		case object.Kind == ast.Typ:
			c.refuse("the function uses the type parameter %s, which cannot be listed", object.Name)
		case c.history && spec != nil:
			c.reach(spec)
		case c.listedAt(object) >= 0:
			c.texts["listed: "+strings.Join(c.listed(), ", ")] = true
			if c.file.Scope.Lookup(object.Name) == object {
				c.reachHistory(spec)
			}
		case c.constant(object, spec):
			c.reach(spec)
		default:
			c.refuse("the function uses the variable %s; list it, as in nb.Cache(f, %s)",
				object.Name, strings.Join(append(c.listed(), object.Name), ", "))
		}
	}
}

// reachHistory adds how a package-level variable began. Its present value may not
// be the one from which another declaration was built.
func (c *cell) reachHistory(spec *ast.ValueSpec) {
	past := *c
	past.history, past.reached, past.texts = true, map[ast.Node]bool{}, map[string]bool{}
	past.reach(spec)
	for text := range past.texts {
		c.texts["history: "+text] = true
	}
}

// listedAt returns a variable's place in the list, or −1.
func (c *cell) listedAt(object *ast.Object) int {
	return slices.IndexFunc(c.call.Args[1:], func(arg ast.Expr) bool { return refersTo(arg, object) })
}

func (c *cell) listed() (names []string) {
	for _, arg := range c.call.Args[1:] {
		names = append(names, c.text(arg))
	}
	return names
}

// reachNamed reaches the functions and types of a name, and the methods of those types.
func (c *cell) reachNamed(name string) {
	if c.texts["named: "+name] {
		return
	}
	c.texts["named: "+name] = true
	for node := range ast.Preorder(c.file) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			if node.Name.Name == name {
				c.reach(node)
			}
		case *ast.FuncDecl:
			owner := node.Name.Name
			if node.Recv != nil {
				owner = c.typeName(node.Recv.List[0].Type)
			}
			if owner == name {
				c.reach(node)
			}
		}
	}
}

// typeName returns the name in a type such as *box[T]. For an alias it is that of the type behind it.
func (c *cell) typeName(typ ast.Expr) string {
	name, _, _ := strings.Cut(c.text(typ), "[")
	name = strings.Trim(name, "*() ")
	if object := c.file.Scope.Lookup(name); object != nil {
		if spec, ok := object.Decl.(*ast.TypeSpec); ok && spec.Assign.IsValid() {
			return c.typeName(spec.Type)
		}
	}
	return name
}

// group returns what fixes the value of a constant: its whole block, if it counts with iota.
func (c *cell) group(spec *ast.ValueSpec) ast.Node {
	if len(spec.Values) > 0 && !strings.Contains(c.text(spec), "iota") {
		return spec
	}
	for node := range ast.Preorder(c.file) {
		if decl, ok := node.(*ast.GenDecl); ok && slices.Contains(decl.Specs, ast.Spec(spec)) {
			return decl
		}
	}
	return spec
}

func refersTo(e ast.Expr, object *ast.Object) bool {
	name, ok := ast.Unparen(e).(*ast.Ident)
	return ok && name.Obj == object
}
