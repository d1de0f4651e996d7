// Package sumlab carries the project's own source, so that an installed command can
// lay out the notebooks and the library far from any clone. The library itself is in
// packages sumnet and analysis.
package sumlab

import "embed"

// Source holds the notebooks, the manual, and the source of the library and the command.
//
// Readers save their own files in the notebooks folder. A pattern would embed those too,
// and would not compile if one had a name that Go forbids, such as "Bob's notes.ipynb".
// So each file of the book is named here. So is _CoqProject, since embedding a folder skips
// names that start with an underscore.
//
//go:embed go.mod go.sum embed.go sumnet analysis cmd internal README.md CHANGELOG.md docs/*.md
//go:embed analysis/theorems/coq/_CoqProject
//go:embed notebooks/nb/*.go notebooks/nb/panel.* notebooks/nb/internal notebooks/nb/playground
//go:embed notebooks/00_start_here.ipynb
//go:embed notebooks/01_the_paper.ipynb
//go:embed notebooks/02_the_network.ipynb
//go:embed notebooks/03_energy_and_curvature.ipynb
//go:embed notebooks/04_local_minima.ipynb
//go:embed notebooks/05_the_landscape.ipynb
//go:embed notebooks/06_hard_examples.ipynb
//go:embed notebooks/07_one_bit.ipynb
//go:embed notebooks/08_optimisers.ipynb
//go:embed notebooks/09_selecting_examples.ipynb
//go:embed notebooks/10_random_examples.ipynb
//go:embed notebooks/11_barriers.ipynb
//go:embed notebooks/12_whole_adder.ipynb
//go:embed notebooks/13_learning_in_time.ipynb
//go:embed notebooks/14_examples_and_descent.ipynb
//go:embed notebooks/15_architecture.ipynb
//go:embed notebooks/16_proofs.ipynb
//go:embed notebooks/17_theorems.ipynb
//go:embed notebooks/18_mobility.csv
//go:embed notebooks/18_your_own_experiment.ipynb
//go:embed notebooks/19_playground.ipynb
var Source embed.FS
