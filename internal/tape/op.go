package tape

import (
	"fmt"
	"math"
)

// An Op is an operation on scalars. Stored programs spell it by name, so the numbers are free to change.
type Op uint8

// The operations. Their operands are called a, b and c. Truth is the number 1, and falsehood is 0.
const (
	Input Op = iota // the input whose index is A
	Const           // the instruction's Value

	Neg
	Abs
	Sign  // −1, 0 or 1
	Floor // the nearest integer at or below a
	Round // the nearest integer, and the even one in a tie
	Sqrt
	Exp
	Expm1 // exp(a) − 1
	Log
	Log1p // log(1 + a)
	Sin
	Cos
	Tanh
	Erf
	Logistic // 1/(1 + exp(−a))
	Finite   // whether a is neither infinite nor NaN

	Add
	Sub
	Mul
	Div
	Pow
	Atan2 // the angle of the point (b, a)
	Mod   // the remainder of a/b, with the sign of a
	Min
	Max
	Less
	LessEqual
	Equal

	Select // b if a is true, and c otherwise

	// Column and Sum let one instruction stand for every row of a long table of data. They occur only in
	// a [Builder], and never in a [Program].
	Column // the current row's entry of the column whose index is A
	Sum    // the sum of a over B rows
)

var names = [...]string{
	Input: "input", Const: "const", Neg: "neg", Abs: "abs", Sign: "sign", Floor: "floor", Round: "round",
	Sqrt: "sqrt", Exp: "exp", Expm1: "expm1", Log: "log", Log1p: "log1p", Sin: "sin", Cos: "cos", Tanh: "tanh",
	Erf: "erf", Logistic: "logistic", Finite: "finite", Add: "add", Sub: "sub", Mul: "mul", Div: "div", Pow: "pow",
	Atan2: "atan2", Mod: "mod", Min: "min", Max: "max", Less: "less", LessEqual: "less-equal", Equal: "equal",
	Select: "select", Column: "column", Sum: "sum",
}

// String returns the name of the operation.
func (op Op) String() string {
	if int(op) >= len(names) {
		return fmt.Sprintf("operation %d", uint8(op))
	}
	return names[op]
}

// ParseOp returns the operation of a [Program] that has the given name.
func ParseOp(name string) (Op, error) {
	for op := range Select + 1 {
		if names[op] == name {
			return op, nil
		}
	}
	return 0, fmt.Errorf("there is no operation %q", name)
}

// Arity returns the number of operands.
func (op Op) Arity() int {
	switch {
	case op == Input || op == Const || op == Column:
		return 0
	case op < Add || op == Sum:
		return 1
	case op == Select:
		return 3
	}
	return 2
}

// Apply computes an operation from Neg to Select in floating point, and ignores the operands that it does not take.
func (op Op) Apply(a, b, c float64) float64 {
	switch op {
	case Neg:
		return -a
	case Abs:
		return math.Abs(a)
	case Sign:
		if a == 0 || math.IsNaN(a) {
			return a
		}
		return math.Copysign(1, a)
	case Floor:
		return math.Floor(a)
	case Round:
		return math.RoundToEven(a)
	case Sqrt:
		return math.Sqrt(a)
	case Exp:
		return math.Exp(a)
	case Expm1:
		return math.Expm1(a)
	case Log:
		if a < 0x1p-1022 {
			// On amd64, math.Log is wrong for the subnormal numbers, by up to 35.
			return math.Log(a*0x1p52) - 52*math.Ln2
		}
		return math.Log(a)
	case Log1p:
		return math.Log1p(a)
	case Sin:
		return math.Sin(a)
	case Cos:
		return math.Cos(a)
	case Tanh:
		return math.Tanh(a)
	case Erf:
		return math.Erf(a)
	case Logistic:
		return 1 / (1 + math.Exp(-a))
	case Finite:
		return truth(math.Abs(a) <= math.MaxFloat64)
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return float64(a * b)
	case Div:
		return a / b
	case Pow:
		if a > 0 && a < 0x1p-1022 { // math.Pow takes a logarithm; see Log.
			return math.Pow(a*0x1p52, b) * math.Pow(0x1p-52, b)
		}
		return math.Pow(a, b)
	case Atan2:
		// A tape does not keep the sign of a zero, so adding 0 makes it positive: the angle of (−1, 0) is π.
		return math.Atan2(a+0, b+0)
	case Mod:
		return math.Mod(a, b)
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	case Less:
		return truth(a < b)
	case LessEqual:
		return truth(a <= b)
	case Equal:
		return truth(a == b)
	case Select:
		if a != 0 {
			return b
		}
		return c
	}
	panic(fmt.Sprintf("tape: %v cannot be applied to numbers", op))
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
