// Package spectral decomposes Hessians, and holds the one definition of a zero eigenvalue,
// so that the spectra shown to a reader, the saddle search and the branches always agree.
package spectral
