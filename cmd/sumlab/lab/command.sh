#!/bin/sh
# The sumlab command, as the lab's terminal and "!" cells find it. It is built from the library that cells import,
# so the two always agree. When nothing has changed, the build takes a moment.
built="$(dirname "$0")/built/"
env {{settings}} {{go}} -C {{library}} build -o "$built" ./cmd/sumlab || exit 2
exec "${built}sumlab" "$@"
