#!/bin/sh
# Computes reports/README.md again. Run it from the top of the checkout.
set -eu
rm -rf reports/latest
graph="richness standard-consistency refinement-consistency inter-edge-consistency connectivity
    pair-of-cliques fixed-point"
quality="permutation-invariance scale-invariance weighted-richness monotonicity locality continuity"

check() {
    options=$(for axiom in $1; do printf -- '--axiom %s ' "$axiom"; done)
    shift
    # shellcheck disable=SC2086
    graphaxioms check $options "$@"
}

check "$graph" components nodes ikc ikc-no-mod lexdfs \
    cm:base=cpm:gamma=1/10 cm:base=cpm:gamma=1/100 wcc:base=cpm:gamma=1/10 wcc:base=cpm:gamma=1/100
check "$graph $quality" cpm modularity compactness potts potts:null=density adaptive-scale \
    adaptive-scale:gamma=1 components-score
scores="surprise z-modularity map-equation modularity-density"
# shellcheck disable=SC2086
check "$graph" --exhaustive 8 $scores
# shellcheck disable=SC2086
check "$quality" $scores
check vertex-optimality p-median sum-of-squares pd-clustering fuzzy-c-means
graphaxioms report --as markdown --output reports/README.md
