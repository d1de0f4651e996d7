// Package basin proves that the whole tied adder has a bad basin, for every number of bits N ≥ 2.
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
// The argument is a pencil proof that holds for every N and δ. [Prove] checks its computable steps for one of each.
// docs/proofs.md has the proof in full, and says which steps are pencil and which are machine.
package basin
