package javamath

import "math"

// reducible reports whether three doubles of π/2 bring x near zero with precision to spare.
func reducible(x float64) bool { return math.Abs(x) > 0x1p-30 && math.Abs(x) < 0x1p40 }

func sinCos(x float64) (sin, cos pair) {
	turns, r := math.RoundToEven(x*(2/math.Pi)), exact(x)
	for _, part := range [...]float64{math.Pi / 2, halfPiLow, -1.4973849048591698e-33} {
		r = r.add(exact(-turns).mul(exact(part)))
	}
	z := r.mul(r)
	tail := polynomial(-z.high, 1./120, 1./5040, 1./362880, 1./39916800, 1./6227020800, 1./1307674368e3, 1./355687428096e3, 1./121645100408832e3)
	sin = r.add(r.mul(z).mul(pair{-1. / 6, -0x1p-55 / 3}.add(z.mul(exact(tail)))))
	cos = exact(1).add(sin.mul(sin).neg()).sqrt()
	for range int64(turns) & 3 {
		sin, cos = cos, sin.neg()
	}
	return sin, cos
}

// Sin returns the sine of x radians.
func Sin(x float64) float64 {
	if !reducible(x) {
		return math.Sin(x)
	}
	if sin, sure := quickSine(x, 0); sure {
		return sin
	}
	sin, _ := sinCos(x)
	return sin.high
}

// Cos returns the cosine of x radians.
func Cos(x float64) float64 {
	if !reducible(x) {
		return math.Cos(x)
	}
	if cos, sure := quickSine(x, 1); sure {
		return cos
	}
	_, cos := sinCos(x)
	return cos.high
}

// Tan returns the tangent of x radians.
func Tan(x float64) float64 {
	if !reducible(x) {
		return math.Tan(x)
	}
	sin, cos := sinCos(x)
	return sin.div(cos).high
}

// halfPiLow is what the double π/2 lacks.
const halfPiLow = 6.12323399573676603587e-17

// Atan returns the inverse tangent: that of the nearest of 0, 0.5, 1, 1.5 and infinity, plus a series.
func Atan(x float64) float64 {
	var base pair
	a := math.Abs(x)
	switch {
	case a < 7./16:
	case a < 11./16:
		base, a = pair{4.63647609000806093515e-01, 2.26987774529616870924e-17}, (2*a-1)/(2+a)
	case a < 19./16:
		base, a = pair{math.Pi / 4, halfPiLow / 2}, (a-1)/(a+1)
	case a < 39./16:
		base, a = pair{9.82793723247329054082e-01, 1.39033110312309984516e-17}, (a-1.5)/(1+float64(1.5*a))
	default:
		base, a = pair{math.Pi / 2, halfPiLow}, -1/a
	}
	z := a * a
	odd := polynomial(z*z, 3.33333333333329318027e-01, 1.42857142725034663711e-01, 9.09088713343650656196e-02,
		6.66107313738753120669e-02, 4.97687799461593236017e-02, 1.62858201153657823623e-02)
	even := polynomial(z*z, -1.99999999998764832476e-01, -1.11111104054623557880e-01, -7.69187620504482999495e-02,
		-5.83357013379057348645e-02, -3.65315727442169155270e-02)
	return math.Copysign(base.high-((float64(a*(float64(z*odd)+float64(z*z*even)))-base.low)-a), x)
}

// Atan2 returns the angle of the point (x, y).
func Atan2(y, x float64) float64 {
	if !positiveFinite(math.Abs(x)) || !positiveFinite(math.Abs(y)) {
		return math.Atan2(y, x)
	}
	angle := Atan(math.Abs(y / x))
	if x < 0 {
		angle = math.Pi - (angle - 2*halfPiLow)
	}
	return math.Copysign(angle, y)
}

// arcExcess returns asin(x) / x - 1, given x² up to a quarter.
func arcExcess(square float64) float64 {
	return square * polynomial(square, 1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
		-4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05) /
		polynomial(square, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00, -6.88283971605453293030e-01, 7.70381505559019352791e-02)
}

// halfChord returns the sine of half the angle whose cosine is x, split so that its high part squares
// exactly, and its arcExcess.
func halfChord(x float64) (sine float64, split pair, excess float64) {
	square := (1 - x) / 2
	sine = math.Sqrt(square)
	high := truncated(sine)
	return sine, pair{high, (square - high*high) / (sine + high)}, arcExcess(square)
}

// Asin returns the inverse sine.
func Asin(x float64) float64 {
	a := math.Abs(x)
	if a < 0.5 {
		return x + float64(x*arcExcess(x*x))
	}
	sine, split, excess := halfChord(a)
	if highWord(a) >= 0x3fef3333 { // 0.975
		return math.Copysign(math.Pi/2-(2*(sine+float64(sine*excess))-halfPiLow), x)
	}
	return math.Copysign(math.Pi/4-((float64(2*sine*excess)-(halfPiLow-2*split.low))-(math.Pi/4-2*split.high)), x)
}

// Acos returns the inverse cosine.
func Acos(x float64) float64 {
	switch sine, split, excess := halfChord(math.Abs(x)); {
	case math.Abs(x) < 0.5:
		return math.Pi/2 - (x - (halfPiLow - float64(x*arcExcess(x*x))))
	case x < 0:
		return math.Pi - 2*(sine+(float64(excess*sine)-halfPiLow))
	case x == 1:
		return 0
	default:
		return 2 * (split.high + (float64(excess*sine) + split.low))
	}
}
