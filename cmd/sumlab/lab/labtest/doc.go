// Package labtest writes notebooks and drives JupyterLab in a real browser, for tests.
//
// Its own tests play the panels of package nb. They mostly wait for the browser, and "go test ./..." starts packages
// in the order of their folders. So here they run beside the lab's tests, and not alone after the book.
package labtest
