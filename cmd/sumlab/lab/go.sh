#!/bin/sh
# The go command as the kernel, its "!" cells and the lab's terminal see it.
unset GOROOT
if [ "$1" = doc ]; then
	# The notebooks' folder may be in no module, so what is not found from there is looked up in the library.
	{{go}} "$@" 2>/dev/null || exec env {{settings}} {{go}} -C {{library}} "$@"
	exit
fi
[ -z "$GONB_TMP_DIR" ] || case "$*" in
get | "get -t")
	# GoNB runs a bare "go get" before every cell. That needs the network, and moves
	# gonum and GoMLX off their pinned versions. "go get MODULE" still works.
	exit 0
	;;
"build -o $GONB_TMP_DIR/"*)
	# A cell's program runs once: symbol tables and garbage collection only slow its build.
	shift
	GOGC=off GOMEMLIMIT=1GiB exec {{go}} build -ldflags="-s -w" "$@"
	;;
esac
exec {{go}} "$@"
