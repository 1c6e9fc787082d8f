% A Latin square of side n. Cells are numbered by rows from 0.
cell(0..n*n-1).
{ at(X, 1..n) } = 1 :- cell(X).
:- R = 0..n-1, V = 1..n, not { at(R*n+C, V) : C = 0..n-1 } = 1.
:- C = 0..n-1, V = 1..n, not { at(R*n+C, V) : R = 0..n-1 } = 1.
:- given(X, V), not at(X, V).
#show at/2.
