//nolint:staticcheck // The parser's resolution of names suffices for one file; go/types would slow every link.
package memo

import (
	"go/ast"
	"strings"
)

// A keyRole says what a name before a colon in a composite literal stands for. The N in
// Starts{N: 5} is a field, but the N in map[int]int{N: 5} is a variable, and the parser cannot tell.
type keyRole int

const (
	notAKey keyRole = iota
	fieldName
	keyValue
	fieldOrValue // the literal's type is declared where we cannot see it
)

// module is the start of the library's import paths. The library exports no map type, as a test confirms.
const module = "github.com/sumlab-go/sumlab/"

// noteKeys records the role of each key in a literal of the given type, which is nil if it is
// unknown. It goes on into the inner literals that leave their types out.
func (c *cell) noteKeys(literal *ast.CompositeLit, typ ast.Expr, roles map[*ast.Ident]keyRole) {
	role := fieldOrValue
	var keyType, elementType ast.Expr
	if pointer, ok := c.underlying(typ).(*ast.StarExpr); ok { // as in []*T{{…}}
		typ = pointer.X
	}
	switch typ := c.underlying(typ).(type) {
	case *ast.StructType:
		role = fieldName
	case *ast.ArrayType:
		role, elementType = keyValue, typ.Elt
	case *ast.MapType:
		role, keyType, elementType = keyValue, typ.Key, typ.Value
	case *ast.SelectorExpr:
		if strings.HasPrefix(c.importPath(typ), module) {
			role = fieldName
		}
	}
	for _, element := range literal.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			element = pair.Value
			if name, ok := pair.Key.(*ast.Ident); ok {
				roles[name] = role
			} else if inner, ok := pair.Key.(*ast.CompositeLit); ok && inner.Type == nil {
				c.noteKeys(inner, keyType, roles)
			}
		}
		if inner, ok := element.(*ast.CompositeLit); ok && inner.Type == nil {
			c.noteKeys(inner, elementType, roles)
		}
	}
}

// underlying follows a type's name to its definition, for as long as that is in the cell.
func (c *cell) underlying(typ ast.Expr) ast.Expr {
	switch typ := ast.Unparen(typ).(type) {
	case *ast.IndexExpr:
		return c.underlying(typ.X)
	case *ast.IndexListExpr:
		return c.underlying(typ.X)
	case *ast.Ident:
		if typ.Obj != nil {
			if spec, ok := typ.Obj.Decl.(*ast.TypeSpec); ok {
				return c.underlying(spec.Type)
			}
		}
	}
	return typ
}
