#!/bin/sh
# Writes the catalogue again with nauty's geng (McKay and Piperno, 2014), which Debian calls nauty-geng.
set -eu
cd "$(dirname "$0")"
geng=$(command -v geng || command -v nauty-geng)
for n in 1 2 3 4 5 6 7 8 9; do
    "$geng" -q "$n" | xz -9e > "$n.g6.xz"
done
