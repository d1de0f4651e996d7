package certificate

var Probes = probes
