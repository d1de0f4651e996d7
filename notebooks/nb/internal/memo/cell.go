//nolint:staticcheck // The parser's own resolution of names suffices for one file, and go/types would slow every link.
package memo

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A cell is the program that GoNB made of a cell and of all earlier declarations,
// seen from one call of Cache.
type cell struct {
	source []byte
	files  *token.FileSet
	file   *ast.File
	call   *ast.CallExpr

	reached map[ast.Node]bool
	texts   map[string]bool
	err     error
	history bool // follow variables to their declarations, and ask for no listing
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
		if !ok || c.files.Position(call.Lparen).Line != line || len(call.Args) == 0 || !cacheName.MatchString(c.text(call.Fun)) {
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

var (
	cacheName = regexp.MustCompile(`^(\w+\.)?Cache(\[|$)`)
	// immutable matches the start of an expression whose value nothing can change.
	immutable = regexp.MustCompile(`^(nb\.Must\(\s*)?sumnet\.(Figure1|Adder|NewNetwork|NewEnergy|NewSurface)$`)
	// outside matches the usual ways to read what is not in the program.
	outside = regexp.MustCompile(`^(os\.(Open|OpenFile|ReadFile|ReadDir|DirFS|Getenv|LookupEnv|Args|Stdin)|sumnet\.(Read|Load)\w*|\w+\.Load[A-Z]?\w*)$`)
)

func (c *cell) text(node ast.Node) string {
	return string(c.source[c.files.Position(node.Pos()).Offset:c.files.Position(node.End()).Offset])
}

// argument returns the source of the i-th listed variable.
func (c *cell) argument(i int) string { return c.text(c.call.Args[min(i+1, len(c.call.Args)-1)]) }

// code returns the source of the cached function and of all that it reaches.
func (c *cell) code() ([]string, error) {
	c.reach(c.call.Args[0])
	for _, decl := range c.file.Decls {
		if f, ok := decl.(*ast.FuncDecl); ok && f.Name.Name == "init" {
			c.texts[c.text(f)] = true
		}
	}
	return append([]string{c.text(c.call.Args[0])}, slices.Sorted(maps.Keys(c.texts))...), c.err
}

func (c *cell) refuse(format string, args ...any) {
	if c.err == nil {
		c.err = misuse(format, args...)
	}
}

// reach adds a piece of source to the key, with whatever it refers to outside itself.
func (c *cell) reach(root ast.Node) {
	if c.reached[root] {
		return
	}
	c.reached[root], c.texts[c.text(root)] = true, true
	fields := map[ast.Expr]bool{}
	for node := range ast.Preorder(root) {
		switch node := node.(type) {
		case *ast.CompositeLit:
			c.noteFields(node, fields)
		case *ast.SelectorExpr:
			if pkg, ok := node.X.(*ast.Ident); ok && pkg.Obj == nil {
				c.reachImport(pkg.Name)
				if outside.MatchString(c.text(node)) {
					c.refuse("what %s reads may change: read it outside the function, and list the variable", c.text(node))
				}
			}
		case *ast.Ident:
			if node.Obj != nil && !fields[node] && (node.Obj.Pos() < root.Pos() || node.Obj.Pos() >= root.End()) {
				c.reachObject(node.Obj)
			}
		}
	}
}

// noteFields marks the keys of a literal that name fields, which the parser takes for variables of that name.
func (c *cell) noteFields(literal *ast.CompositeLit, fields map[ast.Expr]bool) {
	name, ok := literal.Type.(*ast.Ident)
	if !ok || name.Obj == nil {
		return
	}
	if spec, ok := name.Obj.Decl.(*ast.TypeSpec); ok {
		if _, isStruct := spec.Type.(*ast.StructType); isStruct {
			for _, element := range literal.Elts {
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					fields[pair.Key] = true
				}
			}
		}
	}
}

func (c *cell) reachImport(name string) {
	for _, spec := range c.file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if spec.Name != nil && (spec.Name.Name == name || spec.Name.Name == ".") ||
			spec.Name == nil && (strings.Contains(path.Base(imported), name) || path.Base(path.Dir(imported)) == name) {
			c.texts[c.text(spec)] = true
		}
	}
}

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
		case slices.ContainsFunc(c.call.Args[1:], func(arg ast.Expr) bool { return refersTo(arg, object) }):
			c.texts["listed: "+strings.Join(c.listed(), ", ")] = true
			if c.file.Scope.Lookup(object.Name) == object {
				c.reachHistory(spec)
			}
		case c.constant(object, spec):
			c.reach(spec)
		default:
			c.refuse("the function uses the variable %s; list it, as in nb.Cache(f, %s)", object.Name, strings.Join(append(c.listed(), object.Name), ", "))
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

func (c *cell) listed() (names []string) {
	for _, arg := range c.call.Args[1:] {
		names = append(names, c.text(arg))
	}
	return names
}

// reachNamed reaches the functions and types of a name, and the methods of those types.
func (c *cell) reachNamed(name string) {
	name, _, _ = strings.Cut(name, "[")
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
				owner, _, _ = strings.Cut(strings.Trim(c.text(node.Recv.List[0].Type), "*() "), "[")
			}
			if owner == name {
				c.reach(node)
			}
		}
	}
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

// constant says whether a variable is as good as a constant: declared at package
// level as a literal, a function or one of sumnet's immutable values, and never assigned to.
func (c *cell) constant(object *ast.Object, spec *ast.ValueSpec) bool {
	if spec == nil || c.file.Scope.Lookup(object.Name) != object || len(spec.Values) != len(spec.Names) {
		return false
	}
	switch value := spec.Values[slices.IndexFunc(spec.Names, func(n *ast.Ident) bool { return n.Obj == object })].(type) {
	case *ast.BasicLit, *ast.FuncLit:
		if name, ok := spec.Type.(*ast.Ident); spec.Type != nil && (!ok || name.Obj != nil) {
			return false // its methods may change it
		}
	case *ast.CallExpr:
		callee := c.text(value.Fun)
		if len(value.Args) == 1 && callee == "nb.Must" {
			if inner, ok := value.Args[0].(*ast.CallExpr); ok {
				callee += "(" + c.text(inner.Fun)
			}
		}
		if !immutable.MatchString(callee) {
			return false
		}
	default:
		return false
	}
	is := func(e ast.Expr) bool {
		if star, ok := e.(*ast.StarExpr); ok {
			e = star.X
		}
		return refersTo(e, object)
	}
	for node := range ast.Preorder(c.file) {
		changed := false
		switch node := node.(type) {
		case *ast.AssignStmt:
			changed = slices.ContainsFunc(node.Lhs, is)
		case *ast.IncDecStmt:
			changed = is(node.X)
		case *ast.RangeStmt:
			changed = is(node.Key) || is(node.Value)
		case *ast.UnaryExpr:
			changed = node.Op == token.AND && is(node.X)
		}
		if changed {
			return false
		}
	}
	return true
}

func refersTo(e ast.Expr, object *ast.Object) bool {
	name, ok := ast.Unparen(e).(*ast.Ident)
	return ok && name.Obj == object
}
