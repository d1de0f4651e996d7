// Package spectral decomposes Hessians, and holds the one definition of a zero eigenvalue,
// so that the classifier, the spectra shown to a reader and the saddle search always agree.
package spectral
