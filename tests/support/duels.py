"""Solves a `grit` duel exactly, by playing the real commands along every path of dice and answers."""

from collections import Counter

from affray.commands.dispatch import run_line, with_dispatcher
from affray.fight.play import Play
from affray.fight.state import Fight
from affray.rules.grit.attack_menu import fair_types
from affray.ruleset.registry import load_rules
from affray.tactics.ratings import rating_of

HERO, FOE = 0, 1


class _Branches(Exception):
    """The path has come to a roll or to one of the hero's choices. Each branch is a weight and an answer."""


class _Path:
    forced = False

    def __init__(self, answers):
        self._answers = list(answers)

    def throw(self, question):
        if self._answers:
            return self._answers.pop(0)
        (sides,) = question.dice
        faces = {question.sees((face,)): (face,) for face in range(1, sides + 1)}
        counts = Counter(question.sees((face,)) for face in range(1, sides + 1))
        raise _Branches("dice", [(counts[seen] / sides, one) for seen, one in faces.items()])

    def choose(self, question):
        if question.who == FOE:
            return question.advised()
        if self._answers:
            answer = self._answers.pop(0)
            return next(one for one in question.options if one.answer == answer)
        legal = [one.answer for one in question.options if one.label and not one.barred]
        raise _Branches("choice", [(answer == question.advised().answer, answer) for answer in legal])


class Duel:
    """The hero is listed first and attacks first. The foe always takes the marked answers."""

    def __init__(self, encounter):
        self._play = Play(load_rules("grit"), Fight.opening(encounter), None, "trial")
        with_dispatcher(self._play)
        self._trees, self._waiting = {}, []
        self._start = self._position(HERO)[1]
        while self._waiting:
            key, fight = self._waiting.pop()
            self._trees[key] = self._turn(fight, key[0])

    def _position(self, turn):
        hero, foe = self._play.fighters
        if hero.state != "up" or foe.state != "up":
            return "over", float(hero.state == "up")
        key = turn, hero.sheet, foe.sheet
        if key not in self._trees:
            self._trees[key] = None
            self._waiting.append((key, self._play.fight))
        return "position", key

    def _turn(self, fight, turn):
        self._play.rewind(fight)
        me, other = self._play.fighters[turn], self._play.fighters[1 - turn]
        marked = rating_of(me, other).ways[0].deed.words
        ways = dict.fromkeys([marked, *(fair_types(me.sheet.weapon) if turn == HERO else ())])
        lines = {words: f"{me.name}: attack {other.name} {words}" for words in ways}
        return "choice", [(words == marked, self._tree(fight, line, 1 - turn, ())) for words, line in lines.items()]

    def _tree(self, fight, line, next_turn, answers):
        self._play.rewind(fight)
        self._play.answerer, self._play.events = _Path(answers), []
        try:
            run_line(self._play, line)
        except _Branches as fork:
            kind, branches = fork.args
            return kind, [(weight, self._tree(fight, line, next_turn, (*answers, one))) for weight, one in branches]
        return self._position(next_turn)

    def chance_to_win(self, plays_best):
        chances = dict.fromkeys(self._trees, 0.0)

        def value(tree):
            kind, inside = tree
            if kind in ("over", "position"):
                return inside if kind == "over" else chances[inside]
            if kind == "choice" and plays_best:
                return max(value(one) for _, one in inside)
            return sum(weight * value(one) for weight, one in inside if weight)

        change = 1
        while change > 1e-4:
            change = 0
            for key, tree in reversed(self._trees.items()):
                new = value(tree)
                change, chances[key] = max(change, new - chances[key]), new
        return chances[self._start]
