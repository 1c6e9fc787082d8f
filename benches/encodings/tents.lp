% spot(T, R, C): the tent of tree T may stand at (R, C).
{ pitch(T, R, C) : spot(T, R, C) } = 1 :- spot(T, _, _).
tent(R, C) :- pitch(_, R, C).
:- spot(_, R, C), 2 { pitch(T, R, C) }.
:- tent(R, C), tent(R, C+1).
:- tent(R, C), tent(R+1, C+D), D = -1..1.
:- row(R, K), not { tent(R, C) } = K.
:- column(C, K), not { tent(R, C) } = K.
#show tent/2.
