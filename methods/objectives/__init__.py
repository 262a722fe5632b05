"""Quality functions, each of which is also an exact method.

`potts`, `compactness`, `axiomatic` and `literature` hold the built-in ones, and `custom` makes one
of a user's function of a `cluster`. Those that are sums over pairs of nodes are solved by
`pairwise`. The others are solved by `enumerated`, with the help of `kinds` and `scores`, and in
batches by `by_shape`. `optimiser` turns any of them into a method.
"""
