//nolint:staticcheck // The parser's resolution of names suffices for one file; go/types would slow every link.
package memo

import (
	"go/ast"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// These patterns match an import path and a name, such as "os.ReadFile".
var (
	// readsOutside matches the usual ways to read what is not in the program.
	readsOutside = regexp.MustCompile(`^(os\.(Open|OpenFile|ReadFile|ReadDir|DirFS|Getenv|LookupEnv|Args|Stdin)` +
		`|flag\.(Args?|NArg|Lookup)|.*\bsumnet\.(Read|Load)\w*|.*\.Load[A-Z]?\w*)$`)
	// touchesOutside matches the rest of the packages that deal with the world outside the program.
	touchesOutside = regexp.MustCompile(`^((os|os/\w+|flag|syscall|io/ioutil|net|net/http|database/sql)\.` +
		`|path/filepath\.(Glob|Walk|Abs|EvalSymlinks)|fmt\.Scan)`)
	// onlyWrites matches the exceptions, which cannot affect a result.
	onlyWrites = regexp.MustCompile(`^os\.(Stdout|Stderr|Exit)$`)
)

// imports returns the imports to which the first name of a selector may refer. A package's
// name is not always the last part of its path, so this errs on the side of too many.
func (c *cell) imports(selector *ast.SelectorExpr) (specs []*ast.ImportSpec) {
	pkg, ok := selector.X.(*ast.Ident)
	if !ok || pkg.Obj != nil {
		return nil
	}
	for _, spec := range c.file.Imports {
		imported := pathOf(spec)
		resembles := strings.Contains(path.Base(imported), pkg.Name) || path.Base(path.Dir(imported)) == pkg.Name
		if spec.Name == nil && resembles || spec.Name != nil && spec.Name.Name == pkg.Name {
			specs = append(specs, spec)
		}
	}
	return specs
}

func pathOf(spec *ast.ImportSpec) string {
	imported, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return imported
}

// importPath returns the path of the package that a selector starts with, or else just its first name.
func (c *cell) importPath(selector *ast.SelectorExpr) string {
	name := c.text(selector.X)
	for _, spec := range c.imports(selector) {
		if spec.Name != nil || path.Base(pathOf(spec)) == name {
			return pathOf(spec)
		}
	}
	return name
}

// reachImport adds to the key the import that a selector uses, and checks that it reads nothing outside the program.
func (c *cell) reachImport(selector *ast.SelectorExpr) {
	if pkg, ok := selector.X.(*ast.Ident); !ok || pkg.Obj != nil {
		return
	}
	for _, spec := range c.imports(selector) {
		c.texts[c.text(spec)] = true
	}
	switch name := c.importPath(selector) + "." + selector.Sel.Name; {
	case readsOutside.MatchString(name):
		c.refuse("what %s reads may change: read it outside the function, and list the variable", c.text(selector))
	case touchesOutside.MatchString(name) && !onlyWrites.MatchString(name):
		c.distrust("the function uses %s, which deals with the world outside the program", c.text(selector))
	}
}

// reachDotImports adds the imports whose names are used with no package before them, and so cannot be traced.
func (c *cell) reachDotImports() {
	for _, spec := range c.file.Imports {
		if spec.Name == nil || spec.Name.Name != "." {
			continue
		}
		c.texts[c.text(spec)] = true
		if touchesOutside.MatchString(pathOf(spec) + ".") {
			c.distrust("the names of package %s are imported with a dot, so their uses cannot be found", pathOf(spec))
		}
	}
}
