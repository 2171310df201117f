% one_line(Images, N): Images lists each of 0, ..., N - 1 once.
one_line(Images, N) :-
    Last is N - 1,
    findall(Point, between(0, Last, Point), Points),
    permutation(Points, Images).
