% view(L, I, X): the I-th cell, from 0, in the sight of clue L is X.
% reached(L, I, V): a building of V floors or more stands among the first I + 1.
reached(L, I, V) :- view(L, I, X), at(X, V).
reached(L, I, V-1) :- reached(L, I, V), V > 1.
reached(L, I+1, V) :- reached(L, I, V), I < n-1.
hidden(L, I) :- view(L, I, X), at(X, V), reached(L, I-1, V).
:- view(L, I, X), at(X, V), hidden(L, I), not reached(L, I-1, V+1).
:- clue(L, K), not { hidden(L, I) } = n - K.
:- clue(L, K), view(L, I, X), at(X, V), V > n - K + 1 + I.
