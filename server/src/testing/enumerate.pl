% Prints the solutions of Predicate(Value, Size) as Coq terms, one a line, with a line "#" after each size.
% Arguments: the predicate, the last size, and how many values there may be in all.
% The user's program, generator.pl, is loaded and run in SWI-Prolog's sandbox.

:- use_module(library(sandbox)).
:- initialization(main, main).

main([Predicate, LastText, RoomText]) :-
    atom_number(LastText, Last),
    atom_number(RoomText, Room),
    load_files(generator:'generator.pl', [sandboxed(true), encoding(utf8)]),
    Goal =.. [Predicate, _, _],
    safe_goal(generator:Goal),
    set_stream(user_output, encoding(utf8)),
    sizes(Predicate, 0, Last, Room).

sizes(_, Size, Last, _) :- Size > Last, !.
sizes(Predicate, Size, Last, Room) :-
    Excess is Room + 1,
    with_output_to(string(_), findall(Value, limit(Excess, call(generator:Predicate, Value, Size)), Values)),
    length(Values, Count),
    (   Count > Room
    ->  true
    ;   forall(member(Value, Values), (coq(Value), nl)),
        writeln(#),
        Next is Size + 1,
        Left is Room - Count,
        sizes(Predicate, Next, Last, Left)
    ).

coq(Value) :- integer(Value), !, write(Value).
coq(Value) :- \+ ground(Value), !, instantiation_error(Value).
coq([]) :- !, write(nil).
coq([Head|Tail]) :- !, applied(cons, [Head, Tail]).
coq(Left-Right) :- !, applied(pair, [Left, Right]).
coq((Left, Right)) :- !, applied(pair, [Left, Right]).
coq(Value) :- Value =.. [Name|Arguments], atom(Name), identifier(Name), !, applied(Name, Arguments).
coq(Value) :- type_error(coq_value, Value).

applied(Name, Arguments) :-
    write(Name),
    forall(member(Argument, Arguments), (write(' ('), coq(Argument), write(')'))).

identifier(Name) :-
    atomic_list_concat(Parts, '.', Name),
    forall(member(Part, Parts),
           ( atom_chars(Part, [First|Rest]),
             char_type(First, csymf),
             forall(member(Char, Rest), (char_type(Char, csym) ; Char == '\'')) )).
