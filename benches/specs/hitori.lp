% Hitori for clingo. The facts are number(Row, Column, Number).
cell(R, C) :- number(R, C, _).
next(R, C, R + 1, C) :- cell(R, C), cell(R + 1, C).
next(R, C, R, C + 1) :- cell(R, C), cell(R, C + 1).

{ shade(R, C) } :- cell(R, C).
:- number(R, C, N), number(R, D, N), C < D, not shade(R, C), not shade(R, D).
:- number(R, C, N), number(S, C, N), R < S, not shade(R, C), not shade(S, C).
:- next(R, C, S, D), shade(R, C), shade(S, D).

% One of the first two cells is clear, and if both are, they touch.
reached(0, 0..1).
reached(S, D) :- reached(R, C), next(R, C, S, D), not shade(R, C).
reached(R, C) :- reached(S, D), next(R, C, S, D), not shade(S, D).
:- cell(R, C), not shade(R, C), not reached(R, C).

#show shade/2.
