// Package basin gives the numbers and the weights of the bad basin, which the whole tied adder has for every N ≥ 2.
//
// Hidden unit H0 sees only the lowest column, whose sum b is 0, 1 or 2. It should become the carry, which is AND: off,
// off, on. The region R is the set of weights at which it is nearer OR, in that its first step |H0(1) − H0(0)| is at
// least as large as its second. The theorem has three parts.
//
//   - The wall: everywhere on the boundary of R, the energy is at least [Theorem.Wall].
//   - The floor: everywhere in R, the energy is at least [Theorem.Floor], which is above 0.
//   - The point [Theorem.Inside] lies in R, and is lower than the wall.
//
// So a continuous path from that point must climb before it can get below the floor, although [Theorem.Outside] shows
// that there are such weights. The basin's lowest energy need not be attained at finite weights.
//
// For the weighting "patterns" Coq has checked the argument, for every N and δ: it is Theorem 3 of package theorems,
// and notebook 17 has it in words. For "classes" the same argument with other counts is a pencil proof. [Prove] checks
// neither argument. It encloses the two bounds and the energies of the two points, for one N, δ and weighting.
package basin
