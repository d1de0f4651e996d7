// Package nb is what a notebook cell needs beyond the science: it shows figures and
// tables, checks claims, reports progress, keeps costly results and runs widgets.
//
//	func census() landscape.Census {
//		return nb.Cache(func() landscape.Census { … nb.Context() … })
//	}
//
//	%%
//	table := nb.NewTable("energy", "starts")
//	for _, group := range census().Groups {
//		table.Row(group.Energy, group.Count)
//	}
//	nb.Show(table)
//	levels := len(census().Groups)
//	nb.Claim("Descent ends at more than one level.", levels > 1, "it ends at %d.", levels)
//
// A cell has no caller to return an error to, so a mistake prints one line and
// fails the cell. Outside a notebook everything is printed as plain text.
package nb
