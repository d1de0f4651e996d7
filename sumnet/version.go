package sumnet

// Version returns the version of sumlab, for a saved result to record beside its settings.
func Version() string { return "0.2.0" }
