// Package continuation follows a valley of a surface.
//
// Hold some coordinates h, and minimise the energy over the free ones f. The result is the profile
//
//	φ(h) = min E(h, f),
//
// whose gradient is the reduced gradient g_h − H_hf·H_ff⁻¹·g_f, and whose Hessian is the reduced Hessian, the Schur
// complement H_hh − H_hf·H_ff⁻¹·H_fh. A [Box] says what is held, a [Solver] finds the minimum within it, and
// [Solver.Follow] traces that minimum as the box moves. Each step is a predictor, along the tangent
// −H_ff⁻¹·H_fh, and then a corrector, which is a damped Newton method. [Solver.Section] and [Solver.Along] do
// that for a valley to infinity, whose runaway coordinates are not known beforehand.
//
// These words describe a profile.
//
//	valley    the curve of minimisers f(h); its walls are the curvature H_ff across it
//	section   one point of a valley: the minimum within one box
//	runaway   a coordinate that grows without bound along a valley, and so presses against its bound
//	ridge     a stretch on which H_ff is no longer positive definite
//	dam       a local maximum of φ, which blocks the valley; a well is a local minimum
//	stride    one continuation step, whose length is a share of the whole way; a stop is where it ends
//
// A saddle is no minimum within any box. [Family.Trace] follows a stationary point of any index as a setting changes,
// with the same control of strides, and goes on round the folds at which the setting turns back.
// [Family.Slide] shares its corrector, and follows the level valley of stationary points that a symmetry makes.
//
// See E. L. Allgower and K. Georg, "Introduction to Numerical Continuation Methods" (2003), chapters 2 and 6.
package continuation
