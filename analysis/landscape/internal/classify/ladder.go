package classify

import (
	"math"
	"slices"

	"github.com/sumlab-go/sumlab/analysis/landscape/internal/continuation"
)

// ChannelSpan is the factor by which parameters must grow along a valley before it can be called a channel.
const ChannelSpan = 1 << (leastRungs - 1)

// LeastStride is the share of a doubling below which a valley is taken to be lost.
const LeastStride = 0.01

const (
	leastRungs = 7  // which span a factor of 64
	mostRungs  = 31 // and a factor of 1e9

	// A fall must be this many times the noise for the ratio of two falls to be good to a few parts in a hundred.
	visibleFall = 10
)

// A ladder is a series of sections of a valley. Each is the lowest point in a box twice as large as the last.
type ladder []continuation.Point

// second returns the rung after the first, or the first if there is no other.
func (l ladder) second() continuation.Point { return l[min(1, len(l)-1)] }

func (l ladder) last() continuation.Point { return l[len(l)-1] }

// section returns the site of a rung, with the runaway parameters fixed as well.
func (e examiner) section(rung continuation.Point) *site {
	e.fixed = slices.Concat(e.fixed, rung.Held())
	return e.siteAt(rung.Point)
}

// followOutwards doubles the runaways of a section until it has enough rungs for a law, or rounding hides their falls.
// It reports the valley as lost if it had to stop while falls were still plain, as it must at a rise.
// It returns nil if the valley comes to rest, bends down again or turns into a ridge.
func (s *site) followOutwards(first continuation.Point, careful bool) (l ladder, lost bool) {
	l, here := ladder{first}, s.section(first)
	for fall := 0.0; len(l) < mostRungs; {
		last, ridge := l.last(), false
		s.solver.Noise = here.noise().energy
		pace := continuation.Pace{Least: LeastStride, Careful: careful}
		pace.Accept = func(from, to continuation.Point, _ float64) bool {
			rises := to.Energy > last.Energy && here.rise(to.Point) > 0 // Only a rise needs its rounding measured.
			// A unit that switches on an example may cross a rim into a valley of the same energy, which no slope shows.
			follows := !ridge && !rises && here.isOneValley(from, to) && !s.network.switches(from.X, to.X)
			ridge = ridge || follows && s.section(to).curvesDown() != nil
			return follows
		}
		next, arrived := s.solver.Along(last, 2, pace)
		there := s.section(next)
		drop := last.Energy - next.Energy
		noise := max(visibleFall*max(here.level(), there.level()), worstRounding(last.Point)+worstRounding(next.Point))
		// In a stiff section rounding can hide the slope, so that the corrector stops short of the bound. A valley that
		// really comes to rest slows down first, and then has no power law.
		unseen := len(next.Free) == len(s.X) && len(l) > 1 && drop > max(noise, fall/20)
		switch {
		case ridge:
			return nil, false
		case !arrived || unseen: // Where the falls were about to be hidden anyway, an unseen slope does not count as lost.
			return l, !arrived || fall > visibleFall*noise
		case drop <= noise && fall < 100*noise: // The falls have faded as a power's do, and not ended abruptly.
			return l, false
		case drop <= noise || len(next.Free) == len(s.X): // The valley has come to rest.
			s.rest = next.Point
			return nil, false
		case len(l) > s.unsteady && drop > fall+noise: // It bends down again.
			return nil, false
		}
		l, here, fall = append(l, next), there, drop
		if law, known := s.lawOf(l); known && len(l) >= s.rungs && law.error < max(s.sameLimit/100, noise) {
			break
		}
	}
	return l, false
}

// extendInwards makes a short ladder long enough. A site that is far out has most of its visible falls behind it.
// If it has them all there, the ladder ends at the outermost section to which a fall can be seen.
func (s *site) extendInwards(l ladder) ladder {
	pace := continuation.Pace{Least: LeastStride} // It is not careful, since a dam that lies behind does not matter.
	pace.Accept = func(from, to continuation.Point, _ float64) bool { return s.isOneValley(from, to) }
	for _, known := s.lawOf(l); !known && len(l) < s.rungs+3; _, known = s.lawOf(l) {
		from := l[0] // What is held here but free in the next section has come to rest, and is no runaway.
		free := slices.Concat(from.Free, l.second().Free)
		slices.Sort(free)
		from.Free = slices.Compact(free)
		inner, arrived := s.solver.Along(from, 0.5, pace)
		fall := inner.Energy - l[0].Energy
		switch hidden := len(l) == 1 && math.Abs(fall) <= visibleFall*s.level(); {
		case arrived && hidden && s.isFarOut(inner):
			l = ladder{inner}
		case arrived && !hidden && fall > 0:
			l = append(ladder{inner}, l...)
		default:
			return l
		}
	}
	return l
}

// isFarOut reports whether a section holds a parameter that is so large that rounding may hide the valley's fall.
func (s *site) isFarOut(section continuation.Point) bool {
	return slices.ContainsFunc(section.Held(), func(i int) bool {
		return math.Abs(section.X[i]) > 2 && s.mayHaveRunAway(i, section.X[i])
	})
}
