% Slitherlink for clingo. The facts are number(Row, Column, Number), on a board of n by n cells.
dot((0..n, 0..n)).
edge((R, C), (R + 1, C)) :- dot((R, C)), R < n.
edge((R, C), (R, C + 1)) :- dot((R, C)), C < n.

{ line(P, Q) } :- edge(P, Q).
joined(P, Q) :- line(P, Q).
joined(Q, P) :- line(P, Q).
used(P) :- joined(P, _).
:- used(P), not 2 { joined(P, Q) } 2.
:- number(R, C, N), not N {
    line((R, C), (R, C + 1)); line((R + 1, C), (R + 1, C + 1));
    line((R, C), (R + 1, C)); line((R, C + 1), (R + 1, C + 1))
} N.

% Every dot of the loop is reached from its first dot in reading order.
after((R, C), (R, C + 1)) :- dot((R, C)), C < n.
after((R, n), (R + 1, 0)) :- R = 0..n - 1.
none_before((0, 0)).
none_before(Q) :- none_before(P), after(P, Q), not used(P).
:- none_before((n, n)).
reached(P) :- none_before(P), used(P).
reached(Q) :- reached(P), joined(P, Q).
:- used(P), not reached(P).

#show line/2.
