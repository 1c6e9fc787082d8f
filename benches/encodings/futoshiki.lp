signed(X; Y) :- less(X, Y).
least(X, V) :- signed(X), at(X, V).
least(X, V-1) :- least(X, V), V > 1.
:- signed(X), V = 1..n, at(X, V), least(X, V+1).
:- less(X, Y), least(X, V), not least(Y, V+1).
