//go:build !amd64 || purego

package lanes

const hasAVX2 = false

func fireAVX2(out, reference Row, terms []Term) int { return fireGo(out, reference, terms) }
