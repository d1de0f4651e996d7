// Package playground holds the three toys of notebook 19: nine weights to move, a census to
// take, and examples to pick.
//
// Each toy is a function from the state of its controls to a [View]. A panel in JupyterLab
// calls it after every change. So does the HTML book, which carries this package compiled to
// WebAssembly, and for that reason nothing here knows about Jupyter or about the browser.
package playground
