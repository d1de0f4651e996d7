package classify

// This file holds every threshold of the classifier. What counts as a zero eigenvalue
// is spectral.Zero, which the spectra and the saddle search share.

// Rounding. A difference counts only if it is well above the error that was measured at the point.
const (
	epsilon     = 0x1p-52   // the spacing of floats near 1
	leastNormal = 0x1p-1022 // the reciprocal of a much smaller float overflows

	// The error is measured by moving each parameter by noiseNudge of its size, or of noiseLeastSize if it is smaller.
	// That changes every rounding in a formula, and is far too short for third derivatives to show.
	noiseNudge     = 1e-12
	noiseLeastSize = 1e-3

	// A few samples can underestimate the error, so energies and slopes must exceed it by these factors.
	noiseMargin = 8
	slopeMargin = 32

	// One direction is enough to measure rounding. A kink may be confined to one orthant, and takes many to find.
	smoothSamples = 1
	floorSamples  = 3 // a floor is compared with many points, so one lucky sample must not set its level
	kinkSamples   = 24

	// An error above this share of the surface's own scale is no rounding, but a jump.
	smoothness = 1e-9
)

// Stationary points on any surface.
const (
	// A point is taken for the stationary point next to it if they agree to the
	// six decimals that a reader would type, or to eight digits if they are large.
	typedDistance = 1e-6
	typedShare    = 1e-8

	// A fall of this share of the energies that the parameters span is plain.
	plainFall = 1e-12

	// A way down within this distance makes a level point a saddle, and one further off makes it a plateau.
	saddleReach = 1.0

	// A way down is followed for a few short steps, so that the fall is more than rounding to whoever checks it.
	wayDownSteps  = 8
	wayDownStride = 0.025
)

// curvatureSteps are the lengths at which a slope or a negative curvature is put to the test. Higher
// derivatives may spoil a long step, and rounding a short one.
var curvatureSteps = []float64{0.1, 0.01, 1e-3}

// Stationary points on a network, whose energies and weights are known to be of order 1.
const (
	standardTolerance = 1e-8 // the tolerance of a network whose energies are of order 1

	// A network is stationary if its slope is below stationarySlope, times its largest curvature up to
	// networkStiffness, and descent gains less than stationaryFall. Descents end a hundred times closer than that.
	stationarySlope  = 1e-6
	stationaryFall   = 1e-7
	networkStiffness = 10

	// At a distance d from a degenerate point, the slope is about d² and a zero eigenvalue has become about ±d.
	strayCurvature = 0.1

	// Saturated weights stand for a limit from further off, since nobody types weights that have quite arrived.
	approachSlope = 1e-3
	approachFall  = 1e-4

	// But if the limit is more than sameLimit below, the activities and the weights between units must be nearly its.
	sameLimit   = 1e-10
	sameNetwork = 0.1

	// Differences of energy, and slopes, below networkLevel are rounding or the last of a tail.
	networkLevel = 1e-12

	// A descent to a limit ends when a step gains no more than rounding. One that is still
	// going after settleSteps is creeping along a valley, which more steps would not finish.
	settledGain = 1e-16
	settleSteps = 150
)

// The bowl.
const (
	// A Hessian whose least pivot is below this share of its diagonal is singular, to rounding.
	singularPivot = 1e-13

	// The ellipsoid is this many Newton steps across. Over them the curvature
	// of an exponential tail changes manyfold, while that of a true bowl hardly does.
	bowlNewtonSteps = 4
	bowlMiss        = 0.25 // by how much the gradient may miss its prediction, and still point outwards
	bowlReach       = 0.01 // a larger ellipsoid than this says nothing about the point itself
)

// The floor.
const (
	// A walk of floorEvidence shows a term of the eighth order above rounding, and one of floorReach the sixteenth.
	// A floor that bends sharply needs less: it is enough that its Hessian has changed by the share floorEvidence.
	floorEvidence = 0.02
	floorReach    = 0.2

	// On a network nothing varies over less than a weight of order 1, so two strides cover the reach.
	networkStride = 0.05
	networkGrowth = 3.0

	// An unknown surface may have features of any size, so strides begin tiny and go far in slow growth.
	firstStride   = 1e-4
	strideGrowth  = 1.25
	tailReach     = 1e4
	channelWeight = 300 // below this, a channel would have a slope that shows
	rimSteps      = 16  // in which a fall after doubling or halving a larger weight is approached again
	floorLines    = 4   // random lines, and as many along the axes

	// The curvature across may fade by fadeInStride in one stride. Once it has by fadeInWalk, the edge is near.
	fadeInStride = 3
	fadeInWalk   = 16

	// A stride that ends on a slope of this share of what the curvature across would give has missed a bend.
	missedBend = 1e-4

	walkSteps       = 150 // enough for strides that grow from firstStride to pass tailReach
	walkFailures    = 8   // each quarters the stride
	walkRefinements = 3   // how often a fall is approached again in shorter strides
)

// The minorant.
const (
	newChange      = 1e-3 // a smaller share of the largest change of the residuals may be rounding
	differenceStep = 1e-7 // near the square root of the rounding error, where a difference is most accurate
)

// The search for a lower point.
const (
	searchLines  = 8
	searchSteps  = 40
	searchSpring = 100 // times the largest curvature, so that the held distance hardly gives
	searchFall   = 100 // times the least difference that counts, so that the fall is plain
	searchSpread = 4   // a point more radii away than this was reached by leaving the neighbourhood
)

// searchRadii run from where a kink shows to where a term of high order does.
var searchRadii = []float64{1e-5, 1e-3, 0.01, 0.05, 0.2, 0.5}

// Relaxing.
const (
	// Dampings are shares of the largest curvature. The least is at the rounding error of a factorisation.
	firstDamping = 1e-9
	leastDamping = 1e-15

	largeWeight = 20 // a step may change a larger weight by a tenth, as it may one of this size

	returnSteps   = 4
	returnDamping = 30 // times the damping of the step that left the floor

	turnSteps = 8 // with the Hessian, and then with the Gauss–Newton matrix

	// Newton's method doubles its digits with every step, so it needs few or never arrives.
	polishSteps   = 20
	polishDamping = 16 // times the least that makes the Hessian positive definite, which would allow any step
	polishedStep  = 1e-14
	polishedSlope = 1e-11
)

// Saturation. A unit's margin on an example is m if its activity is about e^−m from fully on or off.
const (
	easedMargin       = 5  // easing goes no further back than this, so as to stay near the limit
	saturatedMargin   = 9  // past this a unit counts as saturated
	visibleMargin     = 12 // up to here the square of a tail is above networkLevel
	secondOrderMargin = 20 // past this a tail is far less than the square of one that was eased
	hiddenMargin      = 22 // past this a tail of modest cost is below networkLevel, and needs easing to be seen
	lostMargin        = 40 // past this a tail is lost in rounding
	limitMargin       = 45 // a limit is represented by a point whose tails are this deep

	freeCost   = 1e-7 // a smaller cost is what rounding leaves of a zero
	sameSignal = 1e-3 // the signals from saturated units are 0 or 1 to better than this

	// Gains are harmless if together they come to less than this share of the
	// costs. The gap to 1 allows for the error of the convex problem.
	outweighed = 0.95

	jointEasings = 2     // random combinations of easings, in case two units gain only together
	easeSteps    = 60    // of descent after an easing, which starts next to the answer
	settledShare = 1e-10 // a tail of second order is back at a margin of 11 when its steps gain less

	pinnedReach = 4    // times the margin, which a walk along the floor may change only slowly
	marginStep  = 1e-4 // for the derivative of a margin, which is nearly linear in the weights

	// A tail resists easing if relaxing undoes this share of it. One that is free to move hardly comes back at all.
	pinnedReturn = 0.25

	// A unit is sharpened only if most of each margin can grow. The rest of it is held by unsaturated examples.
	sharpenedShare = 0.5

	// Margins are raised by projecting onto one violated bound after another. That converges slowly if
	// it does at all, so it gets many cheap steps, and gives up at a review if it has lost ground.
	raiseSteps     = 2000
	raiseReview    = 100
	raiseOvershoot = 1.5  // stepping past a bound is much faster in a narrow cone, and converges below 2
	raiseSlack     = 0.01 // so that a bound is met after finitely many steps
)

// gainMargins are the margins to which a tail of negative cost is eased, slightly at first.
var gainMargins = []float64{22, 18, 12, 8}

// Channels.
const (
	channelParams  = 3    // how many parameters may have to be held, if several valleys run to infinity at once
	channelEscapes = 2    // how many slight plateaus may lie between a site and the floor of its channel
	runawaySteps   = 30   // enough for whatever converges to do so, which leaves the runaway growing fastest
	finishSteps    = 100  // in each round, for the runaways and then for the rest
	finishSize     = 1500 // a channel is plain by this size, and not yet too stiff
	finishRounds   = 4    // another weight may become the largest meanwhile
	sectionSpring  = 100  // times a held parameter's own curvature, so that it gives by 1% at most

	// The ladder needs leastRungs, which span a factor of 64, and stops at ladderRungs, a factor of 1e9.
	// A fall must be ladderMargin times the rounding error, for the ratio of two falls to be good to 1%.
	leastRungs   = 7
	ladderRungs  = 31
	ladderMargin = 200
	ladderLevel  = 1e-13 // what relaxing leaves of a network's energy

	// On a network the ladder ends at ladderStiffness, where rounding hides curvatures of 1e-5.
	// From trustedStiffness on, a rung that is out of line is put down to rounding too.
	ladderStiffness  = 1e11
	trustedStiffness = 2e8

	// A stage from one rung to the next covers a share of the doubling between these.
	// A prediction that is predictionRise above a network's floor is not worth relaxing.
	longestStage   = 0.5
	shortestStage  = 1.0 / 32
	predictionRise = 0.01

	rungSteps      = 60    // a stage that needs more was too long
	tangentDamping = 1e-10 // keeps the prediction from sliding along directions that are level

	// A section is a ridge if it curves down by more than rounding, which is the share ridgeCurvature
	// of its largest curvature, and on a network by more than an unsettled tail can explain.
	networkRidge   = 1e-4
	ridgeCurvature = 1e-10

	powerTerms    = 4    // the most powers that are fitted at once
	leastRate     = 0.2  // a slower fall cannot be told from one without a limit
	steadyRate    = 0.02 // three rates in a row must agree to this share
	slowDrift     = 0.85 // a rate is settling if each change is less than this share of the last
	strayRate     = 0.25 // and no later one may miss them by more than this
	quickening    = 0.9  // a ratio of falls below this share of the last ratio is no steady power
	limitAccuracy = 8e-7 // as a share of the whole fall, or of a network's energies

	// A site is in the valley if it is no higher above the floor than the floor is above its limit. On a network
	// it may be this high, since a descent that creeps along a stiff valley leaves the other weights unsettled.
	valleyHeight = 0.1

	// A section is examined this many rungs out from the site, or as far out as it is less stiff than this.
	sectionRung      = 3
	sectionStiffness = 3e6

	softStiffness = 1e3 // a curvature may grow this far along a valley that still counts as soft

	// A parameter diverges if it gains at least leastGrowth with each doubling, and as much as it did before.
	leastGrowth  = 0.01
	steadyGrowth = 0.9
)

// A census takes energies for one level if they differ by less than these shares of a network's energies.
const (
	networkResolution = 1e-8
	channelResolution = 1e-6
)
