package javamath

import (
	"math"
	"sync"
)

// The table has the sine and cosine of each multiple of 1/64 within π/4 of zero.
const stepsPerRadian, tableSteps = 64, 51

var sineTable = sync.OnceValue(func() *[2*tableSteps + 1][2]pair {
	var table [2*tableSteps + 1][2]pair
	for i := range table {
		table[i][0], table[i][1] = sinCos(float64(i-tableSteps) / stepsPerRadian)
	}
	return &table
})

// quickSine returns the sine of x plus some quarter turns, from the nearest angle in the table. It reports false
// for about one x in fifty, where its error could round the result otherwise than that of sinCos.
func quickSine(x float64, quarters int) (float64, bool) {
	const rounder = 0x1.8p52 // adding it leaves no fraction
	if math.Abs(x) > 0x1p15 {
		return 0, false
	}
	turns := float64(x*(2/math.Pi)) + rounder - rounder
	r := sum(math.FMA(-turns, math.Pi/2, x), -turns*halfPiLow)
	step := float64(r.high*stepsPerRadian) + rounder - rounder
	h, entry := r.high-step/stepsPerRadian, &sineTable()[int(step)+tableSteps]

	// The result is ±(base cos h + slope sin h).
	quarters += int(turns)
	base, slope, flip := entry[quarters&1], entry[^quarters&1], float64(1-2*(quarters&1))
	slope, z := pair{flip * slope.high, flip * slope.low}, h*h
	sinRest, cosRest := r.low+h*z*(-1./6+z*(1./120-z*(1./5040))), z*(-0.5+z*(1./24-z*(1./720)))-h*r.low
	rise := float64(slope.high * h)
	total := sum(base.high, rise)
	rest := total.low + base.low + math.FMA(slope.high, h, -rise) + slope.low*h + slope.high*sinRest + base.high*cosRest
	doubt := math.Abs(total.high)*0x1p-59 + 0x1p-90
	result := total.high + (rest + doubt)
	return result * float64(1-quarters&2), result == total.high+(rest-doubt)
}
