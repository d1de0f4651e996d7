package nb

import (
	"regexp"
	"strings"

	"github.com/sumlab-go/sumlab/internal/atomicfile"
)

// SaveLaTeX writes the table, as it is shown, to a file that a paper can \input. The file holds one
// tabular environment, which needs \usepackage{booktabs}. Characters that mean something to LaTeX
// are escaped, and Greek letters and common mathematical symbols become commands.
func (t *Table) SaveLaTeX(path string) error {
	if err := t.Err(); err != nil {
		return err
	}
	return atomicfile.WriteText(path, ".tex", []byte(t.latex()))
}

func (t *Table) latex() string {
	var out strings.Builder
	out.WriteString(`\begin{tabular}{`)
	for j := range t.header {
		out.WriteString(t.alignment(j)[:1])
	}
	out.WriteString("}\n\\toprule\n")
	for i, line := range t.lines() {
		for j, text := range line {
			line[j] = escapeLaTeX(text)
		}
		out.WriteString(strings.Join(line, " & ") + ` \\` + "\n")
		if i == 0 {
			out.WriteString("\\midrule\n")
		}
	}
	return out.String() + "\\bottomrule\n\\end{tabular}\n"
}

// minusSign matches a hyphen that is the sign of a number, with what stands on either side of it.
var minusSign = regexp.MustCompile(`(^|[\s(\[]|\de)-(\d)`)

func escapeLaTeX(text string) string {
	text = latexEscapes.Replace(minusSign.ReplaceAllString(text, "$1−$2"))
	if strings.IndexAny(strings.TrimSpace(text), "[*(") == 0 {
		return "{}" + text // the command that ends the row before would take these for its options
	}
	return text
}

// latexEscapes leaves accented letters and dashes alone, since LaTeX reads those as UTF-8.
var latexEscapes = func() *strings.Replacer {
	pairs := []string{
		`\`, `\textbackslash{}`, "~", `\textasciitilde{}`, "^", `\textasciicircum{}`,
		"&", `\&`, "%", `\%`, "$", `\$`, "#", `\#`, "_", `\_`, "{", `\{`, "}", `\}`,
		"<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "--", "-{}-{}",
		"\n", " ", "\r", " ", "\t", " ",
	}
	const symbols = `α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda
		μ\mu ν\nu ξ\xi π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega
		Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega
		−- ≤\le ≥\ge ≠\ne ≈\approx ≡\equiv ∞\infty →\to √\surd ∇\nabla ∂\partial ∈\in ‖\| ′' ″'' ✓\surd ✗\times
		←\gets ↔\leftrightarrow ⇒\Rightarrow ⇔\Leftrightarrow ↦\mapsto ∑\sum ∏\prod ∫\int ∝\propto ∼\sim ≃\simeq
		≪\ll ≫\gg ⊕\oplus ⊗\otimes ∧\wedge ∨\vee ∀\forall ∃\exists ∅\emptyset ∪\cup ∩\cap ⊂\subset ⊆\subseteq ∉\notin
		∓\mp ⋅\cdot ℓ\ell ϵ\epsilon ϕ\phi ϑ\vartheta ⁽^( ⁾^) ⁿ^n ₊_+ ₋_- ᵢ_i ⱼ_j ₖ_k ₙ_n
		⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁺^+ ⁻^- ᵀ^T ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9`
	for entry := range strings.FieldsSeq(symbols) {
		symbol := string([]rune(entry)[:1])
		pairs = append(pairs, symbol, "$"+strings.TrimPrefix(entry, symbol)+"$")
	}
	return strings.NewReplacer(pairs...)
}()
