#!/bin/sh
# Writes the catalogue again with nauty (McKay and Piperno, 2014). Debian calls geng nauty-geng.
set -eu
cd "$(dirname "$0")"
geng=$(command -v geng || command -v nauty-geng)
planarg=$(command -v planarg || command -v nauty-planarg)
for n in 1 2 3 4 5 6 7 8 9; do
    "$geng" -q "$n" | xz -9e > "$n.g6.xz"
    "$geng" -q "$n" | "$planarg" -q | xz -9e > "planar-$n.g6.xz"
done
