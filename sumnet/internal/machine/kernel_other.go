//go:build !amd64 || purego

package machine

var hasAVX2 = false

func runAVX2([]instruction, []vector) int { return 0 }

func readAVX2([]int32, *float64, *[4][]float64) {}
