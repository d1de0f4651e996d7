// Package classify decides what kind of point a place on a surface is.
//
// One rule governs it. A minimum or a channel needs evidence for it, a saddle or a plateau needs a lower point
// that is reached without climbing, and everything else is undecided. Each kind of evidence is tried once.
//
// All the evidence is about profiles, in the sense of package continuation: some coordinates are held, and the
// energy is minimised over the rest.
//
//   - size.go and noise.go measure the size of each coordinate, and the rounding of the energy.
//   - site.go finds the coordinates along which the energy does not curve up. Those are held.
//   - bowl.go checks that the energy is a bowl in the others, and seam.go that its formula has no kink there.
//   - redundancy.go asks whether the formula shows that the held ones are redundant, which makes a floor.
//   - walk.go otherwise follows the profile along them. If it is level that is a floor (floor.go), and if it falls
//     that is a way down (saddle.go).
//   - easing.go does the same for units that are so saturated that no derivative shows them.
//   - channel.go holds the parameters that run away, doubles them again and again, and looks for a power law.
//     diverging.go names the parameters that go with them, and faded.go goes on where rounding hides the fall.
//
// What is known of a surface, such as the size of a network's energies, is data. It is all in knowledge.go.
package classify
