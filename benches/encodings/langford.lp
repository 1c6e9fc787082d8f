{ first(K, 1..2*n-K-1) } = 1 :- K = 1..n.
:- P = 1..2*n, not { first(K, P); first(K, P-K-1) } = 1.
