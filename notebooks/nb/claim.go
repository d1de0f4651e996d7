package nb

import "html"

// Claim shows a statement that was made in advance, whether it holds, and under it what was measured:
//
//	nb.Claim("Most starts are trapped.", trapped.Low > 0.5, "%s end in a local minimum.", trapped.Percent())
//
// The claim is fixed text, and may turn out false when a reader changes a parameter. The measurement
// is formatted as by [Say], and should be worded so that it is true whatever the values are. It may be "".
//
// A claim that does not hold is a finding and not a mistake, so it is shown with a cross and the
// cell goes on. Use [Check] for a condition without which the rest of the cell makes no sense.
func Claim(claim string, holds bool, measurement string, args ...any) {
	mark, colour := "✓", "#009E73"
	if !holds {
		mark, colour, claim = "✗", "#D55E00", "Does not hold here: "+claim
	}
	markup := `<span style="color:` + colour + `;font-weight:bold">` + mark + "</span> " + html.EscapeString(claim)
	text := mark + " " + claim
	if measurement != "" {
		measured := "Measured: " + sprintf(measurement, args)
		markup += `<br><span style="margin-left:1.1em">` + html.EscapeString(measured) + "</span>"
		text += "\n  " + measured
	}
	paragraph(markup, text)
}
