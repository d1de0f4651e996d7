package memo

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// A result can be kept only if it is a function of the code and of the listed values. This file looks for
// the ways by which anything else may get in: files, the environment, the clock, unseeded randomness, and
// the variables of other packages.

// These patterns match an import path and a name, such as "os.ReadFile".
var (
	// readsOutside matches the usual ways to read what is not in the program.
	readsOutside = regexp.MustCompile(`^(os\.(Open|OpenFile|ReadFile|ReadDir|DirFS|Getenv|LookupEnv|Args|Stdin)` +
		`|flag\.(Args?|NArg|Lookup)|.*\bsumnet\.(Read|Load)\w*|.*\.Load[A-Z]?\w*)$`)

	// selfContained matches the parts of the standard library that are known to depend on their arguments alone,
	// or only to write messages. The rest is doubted. A generator is admitted, since it has to be given a seed.
	selfContained = regexp.MustCompile(`^((bufio|bytes|cmp|context|embed|errors|fmt|io|io/fs|iter|log|maps|math` +
		`|math/(big|bits|cmplx)|path|reflect|regexp|runtime|slices|sort|strconv|strings|text/tabwriter|time` +
		`|(compress|container|encoding|image|sync|unicode)(/\w+)*|crypto/sha\d+|hash(/fnv|/crc\d+)?)\.` +
		`|math/rand(/v2)?\.(New\w*|Rand|Source\w*|PCG|ChaCha8|Zipf)$|os\.(Stdout|Stderr|Exit)$)`)

	// exceptions matches what reads the clock or the keyboard in packages that otherwise do not.
	exceptions = regexp.MustCompile(`^(time\.(Now|Since|Until|After|Tick|New|Local)|context\.With(Timeout|Deadline)` +
		`|fmt\.Scan|github\.com/gomlx/.*\.(RNG|Rng)State$)`)
)

// vouchedFor matches the packages whose source is not searched: the library, and the two that it is built on.
// The functions with which they read files are in [readsOutside]. A package that a reader adds to a clone is searched.
var vouchedFor = regexp.MustCompile(`^(gonum\.org|github\.com/gomlx|` + regexp.QuoteMeta(module) +
	`(sumnet|notebooks/nb|internal|analysis/(claims|descent|figure|internal|landscape|progress|proof|stats|teach)))(/|$)`)

// A use is a name from another package. The name is empty if it could be any, as after an import with a dot.
type use struct{ path, name string }

// usesIn returns the uses that some selectors make of a file's imports, and those that need no selector.
func (p program) usesIn(file *ast.File, selectors []*ast.SelectorExpr) (uses []use) {
	for _, spec := range file.Imports {
		path := pathOf(spec)
		name := p[path].Name
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if name == "." || name == "" || name == "_" && !p[path].Standard {
			uses = append(uses, use{path: path})
		}
		for _, selector := range selectors {
			if first, ok := selector.X.(*ast.Ident); ok && first.Name == name {
				uses = append(uses, use{path, selector.Sel.Name})
			}
		}
	}
	return uses
}

// doubt returns the first reason why some uses may depend on more than their arguments, or nil.
// Searched holds the packages whose source has been looked at.
func (p program) doubt(uses []use, searched map[string]bool) error {
	for _, u := range uses {
		pkg, name := p[u.path], u.path+"."+u.name
		switch {
		case pkg.Name == "":
			return fmt.Errorf("uses %s, whose source is not known", u.path)
		case readsOutside.MatchString(name), exceptions.MatchString(name), pkg.Standard && !selfContained.MatchString(name),
			u.name == "" && (u.path == "time" || u.path == "context" || strings.HasPrefix(u.path, module)):
			return fmt.Errorf("uses %s, which may depend on files, the clock or unseeded randomness",
				strings.TrimSuffix(name, "."))
		case strings.HasPrefix(u.path, "gonum.org/") && slices.Contains(pkg.Imports, "math/rand/v2"):
			return fmt.Errorf("uses %s, from a package that draws unseeded numbers unless it is given a source", name)
		case pkg.Standard || vouchedFor.MatchString(u.path) || searched[u.path]:
			continue
		}
		searched[u.path] = true
		if err := p.search(pkg, searched); err != nil {
			return fmt.Errorf("uses package %s, which %w", u.path, err)
		}
	}
	return nil
}

// search is [program.doubt] for the whole source of a package. A package-level variable is doubted too, since
// code outside the cached function may change it, unless it holds embedded files.
func (p program) search(pkg goPackage, searched map[string]bool) error {
	for _, path := range pkg.paths(pkg.GoFiles, pkg.CgoFiles) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return fmt.Errorf("cannot be read: %w", err)
		}
		var selectors []*ast.SelectorExpr
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok {
				selectors = append(selectors, selector)
			}
		}
		if err := p.doubt(p.usesIn(file, selectors), searched); err != nil {
			return err
		}
		if name := firstVariable(file); name != "" {
			return fmt.Errorf("has the variable %s: make it a constant or a function", name)
		}
	}
	return nil
}

// firstVariable names a package-level variable of a file that is neither blank nor embedded, or returns "".
func firstVariable(file *ast.File) string {
	embeds := func(doc *ast.CommentGroup) bool {
		return doc != nil &&
			slices.ContainsFunc(doc.List, func(c *ast.Comment) bool { return strings.HasPrefix(c.Text, "//go:embed ") })
	}
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.VAR || embeds(group.Doc) {
			continue
		}
		for _, spec := range group.Specs {
			for _, name := range spec.(*ast.ValueSpec).Names {
				if name.Name != "_" && !embeds(spec.(*ast.ValueSpec).Doc) {
					return name.Name
				}
			}
		}
	}
	return ""
}
