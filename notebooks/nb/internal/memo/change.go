//nolint:staticcheck // The parser's resolution of names suffices for one file; go/types would slow every link.
package memo

import (
	"go/ast"
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A result that comes from the store skips whatever the function would have done to its variables,
// so a function that changes one must run every time. What a variable points to is compared before
// and after the run (see [Fingerprint]). But Cache gets only a copy of the variable itself, and so
// changes to that are looked for here, in the source.

// targets returns the expressions that a node assigns to or takes the address of.
func targets(node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.AssignStmt:
		return node.Lhs
	case *ast.IncDecStmt:
		return []ast.Expr{node.X}
	case *ast.RangeStmt:
		return []ast.Expr{node.Key, node.Value}
	case *ast.UnaryExpr:
		if node.Op == token.AND {
			return []ast.Expr{node.X}
		}
	}
	return nil
}

// checkChanges distrusts a node that may change a listed variable.
func (c *cell) checkChanges(node ast.Node) {
	suspects := targets(node)
	switch node := node.(type) { // these two take an address without saying so
	case *ast.SliceExpr:
		if t, ok := c.partOfListed(node.X); ok && t != nil && t.Kind() == reflect.Array {
			suspects = []ast.Expr{node.X}
		}
	case *ast.SelectorExpr:
		if t, ok := c.partOfListed(node.X); ok && t != nil && c.mayBePointerMethod(t, node.Sel.Name) {
			suspects = []ast.Expr{node.X}
		}
	}
	for _, suspect := range suspects {
		if _, ok := c.partOfListed(suspect); ok {
			c.distrust("the function may change %s: make it, or a copy of it, inside the function", c.text(suspect))
		}
	}
}

// partOfListed reports whether an expression is a listed variable, or a field or an array
// element that is stored inside one. It also returns the part's type, or nil if that is unknown.
func (c *cell) partOfListed(e ast.Expr) (reflect.Type, bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if i := c.listedAt(e.Obj); e.Obj != nil && i >= 0 {
			if i < len(c.types) {
				return c.types[i], true
			}
			return nil, true
		}
	case *ast.IndexExpr:
		if t, ok := c.partOfListed(e.X); ok && t != nil && t.Kind() == reflect.Array {
			return t.Elem(), true
		}
	case *ast.SelectorExpr:
		if t, ok := c.partOfListed(e.X); ok && t != nil && t.Kind() == reflect.Struct {
			field, found := t.FieldByName(e.Sel.Name)
			return field.Type, found
		}
	}
	return nil, false
}

// mayBePointerMethod reports whether a name may be a method of the type that has a pointer receiver.
// It does not look the method up by reflection, because the linker would then have to keep every method.
func (c *cell) mayBePointerMethod(t reflect.Type, name string) bool {
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Interface {
		return false
	}
	if t.Kind() == reflect.Struct {
		if _, isField := t.FieldByName(name); isField {
			return false
		}
	}
	if token.IsExported(name) {
		return reflect.PointerTo(t).NumMethod() > t.NumMethod()
	}
	// An unexported method is the cell's own. It belongs to the type itself or else to one that it embeds.
	own, _, _ := strings.Cut(t.Name(), "[")
	anyPointer := false
	for _, decl := range c.file.Decls {
		if method, ok := decl.(*ast.FuncDecl); ok && method.Recv != nil && method.Name.Name == name {
			receiver := method.Recv.List[0].Type
			_, isPointer := c.underlying(receiver).(*ast.StarExpr)
			if c.typeName(receiver) == own {
				return isPointer
			}
			anyPointer = anyPointer || isPointer
		}
	}
	return anyPointer
}

// immutable matches the start of an expression whose value nothing can change.
// A Dense network is not one, since it takes the scale of its first table.
var immutable = regexp.MustCompile(
	`^(nb\.Must\(\s*)?sumnet\.(Figure1|Adder|NewNetwork|NewEnergy|NewSurface|NewLeastSquares)$`)

// constant says whether a variable is as good as a constant: declared at package
// level as a literal, a function or one of sumnet's immutable values, and never assigned to.
func (c *cell) constant(object *ast.Object, spec *ast.ValueSpec) bool {
	if spec == nil || c.file.Scope.Lookup(object.Name) != object || len(spec.Values) != len(spec.Names) {
		return false
	}
	i := slices.IndexFunc(spec.Names, func(name *ast.Ident) bool { return name.Obj == object })
	switch value := spec.Values[i].(type) {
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
	for node := range ast.Preorder(c.file) {
		for _, target := range targets(node) {
			if star, ok := ast.Unparen(target).(*ast.StarExpr); ok {
				target = star.X
			}
			if refersTo(target, object) {
				return false
			}
		}
	}
	return true
}
