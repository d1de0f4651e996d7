//nolint:staticcheck // The parser's resolution of names suffices for one file; go/types would slow every link.
package memo

import (
	"fmt"
	"go/ast"
	"path"
	"slices"
	"strconv"
	"strings"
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

// reachImport notes a selector, and adds to the key the import that it uses.
func (c *cell) reachImport(selector *ast.SelectorExpr) {
	if strings.HasPrefix(selector.Sel.Name, "Save") {
		c.distrust("the function uses %s, and a kept result would save nothing: save it outside", c.text(selector))
	}
	if pkg, ok := selector.X.(*ast.Ident); !ok || pkg.Obj != nil {
		return
	}
	c.selectors = append(c.selectors, selector)
	for _, spec := range c.imports(selector) {
		c.texts[c.text(spec)] = true
	}
	if readsOutside.MatchString(c.importPath(selector) + "." + selector.Sel.Name) {
		c.refuse("what %s reads may change: read it outside the function, and list the variable", c.text(selector))
	}
}

// packages returns the import paths of the packages that the function uses, once [cell.code] has followed it.
// It is an error if they may bring in anything that the key cannot hold.
func (c *cell) packages(p program) ([]string, error) {
	uses := p.usesIn(c.file, c.selectors)
	for _, u := range c.held {
		// A standard type that is not exported, or is internal, is only a part of one that has been noted.
		if pkg := p[u.path]; pkg.Name != "" && u.path != "main" &&
			(!pkg.Standard || ast.IsExported(u.name) && !strings.Contains(u.path, "internal/")) {
			uses = append(uses, u)
		}
	}
	if main := p["main"]; len(main.GoFiles)+len(main.CgoFiles) > 0 { // There are files beside the cell's.
		uses = append(uses, use{path: "main"})
	}
	if err := p.doubt(uses, map[string]bool{}); err != nil {
		return nil, fmt.Errorf("the function %w", err)
	}
	paths := []string{module + "notebooks/nb"} // It writes the results.
	for _, u := range uses {
		paths = append(paths, u.path)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
