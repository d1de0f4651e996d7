#!/bin/sh
# The go command as the sumlab kernel sees it.
case "$*" in
get | "get -t")
	# GoNB runs a bare "go get" before every cell. That needs the network, and moves
	# gonum and GoMLX off their pinned versions. "go get MODULE" still works.
	exit 0
	;;
"build -o $GONB_TMP_DIR/"*)
	# A cell's program runs once: symbol tables and garbage collection only slow its build.
	shift
	GOGC=off GOMEMLIMIT=1GiB exec "$SUMLAB_GO" build -ldflags="-s -w" "$@"
	;;
esac
exec "$SUMLAB_GO" "$@"
