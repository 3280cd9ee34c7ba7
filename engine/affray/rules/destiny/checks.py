"""First aid, checks and contests (D3, D6)."""

from collections.abc import Sequence
from itertools import combinations

from msgspec.structs import replace

from affray.rules.destiny.latest import Latest, remember
from affray.rules.destiny.pools import TELEKINESIS_REACH, Approach, hits_text, pool, read_approach, roll, variations
from affray.rules.destiny.sheet import STATS, Character, Sheet, stats_in_play
from affray.ruleset import Check, FirstAid, Option, Refused, Trial, Words, heal, squares


class DestinyAid(FirstAid[Sheet, Approach]):
    rule = "D6"

    def resolve(self, actor: Character, target: Character, way: Approach) -> None:
        """D6: the medic rolls Mind, and each hit heals 1."""
        play, dice = actor.play, pool(actor, way, ("mind",), "aid")
        hits, working = roll(actor, "D6", "gives first aid", dice)
        play.tell("D6", actor, " tends ", target, way.means, working=working, result=hits_text(hits))
        play.score(hits > 0, hits, "healing")
        if hits:
            heal(target, hits, actor)
        remember(play, Latest("aid", actor.id, target.id, dice.dice, hits=hits))

    def read(self, actor: Character, target: Character, words: Words) -> Approach:
        return read_approach(actor, words)

    def reach(self, actor: Character) -> int:
        return TELEKINESIS_REACH if actor.sheet.has("unicorn") else 1

    def reach_of(self, actor: Character, way: Approach) -> int:
        return way.reach

    def usual(self, actor: Character, target: Character, word: str) -> Approach:
        from_afar = actor.sheet.has("unicorn") and squares.out_of_reach(actor, target, 1)
        return Approach(kinds=("telekinesis",) if from_afar else ())


class DestinyCheck(Check[Sheet, Approach]):
    rule, morale, search = "D3", "mind", "mind"
    wrestle = "body"
    difficulty_word, difficulty_means, difficulty_range = "need", "how many hits", (1, 100)

    def against_number(self, who: Character, trial: Trial[Sheet, Approach]) -> None:
        need, dice = trial.difficulty or 1, pool(who, trial.way, (), "check")
        hits, working = roll(who, "D3", f"makes a check, needing {hits_text(need)}", dice)
        result = f"{hits_text(hits)} of {need} needed, {'succeeds' if hits >= need else 'fails'}"
        made = f" makes a check{trial.way.means}"
        who.play.tell("D3", who, made, working=working, result=result, tone="good" if hits >= need else "bad")
        who.play.score(hits >= need, hits, "hits")
        remember(who.play, Latest("check", who.id, dice=dice.dice, need=need, hits=hits))

    def against_rival(self, who: Character, rival: Character, trial: Trial[Sheet, Approach]) -> None:
        play, mine, theirs = who.play, trial.way, trial.rival_way or Approach()
        if "telekinesis" in (*mine.kinds, *theirs.kinds):
            squares.require_reach(who, rival, TELEKINESIS_REACH)
        dice = pool(who, mine, (), "check", "contest")
        hits, working = roll(who, "D3", "contests", dice)
        play.tell("D3", who, " challenges ", rival, mine.means, working=working, result=hits_text(hits))
        their_dice = their_hits = 0
        if rival.state == "up":
            their_pool = pool(rival, theirs, mine.stats, "check", "contest")
            their_dice, (their_hits, working) = their_pool.dice, roll(rival, "D3", "resists", their_pool)
            play.tell("D3", rival, " resists", working=working, result=hits_text(their_hits))
        play.score(hits > their_hits)
        if hits == their_hits:
            play.tell("D3", "The contest is a tie, and nothing changes")
        else:
            play.tell("D3", who if hits > their_hits else rival, " wins the contest", tone="good")
        remember(play, Latest("contest", who.id, rival.id, dice.dice, 1, hits, their_dice, their_hits))

    def resolve(self, who: Character, trial: Trial[Sheet, Approach]) -> None:
        if not trial.way.stats:
            raise Refused("Say which stat, as in `check mind`")
        super().resolve(who, trial)

    def read(self, who: Character, words: Words) -> Approach:
        """The stats may come anywhere before `vs`, so `read_more` takes them."""
        return Approach()

    def read_more(self, who: Character, words: Words, way: Approach) -> Approach | None:
        return way.taking(who, words)

    def read_rival(self, rival: Character, words: Words, way: Approach | None) -> Approach | None:
        return (way or Approach()).taking(rival, words)

    def known_words(self, who: Character) -> Sequence[str]:
        return (*STATS, "telekinesis")

    def ask(self, who: Character) -> Approach:
        def option(answer: str, way: Approach, key: str, group: str) -> Option[Approach]:
            return Option(
                answer, way, " + ".join(way.stats).title(), key, str(pool(who, way, (), "check")), group=group
            )

        stats = stats_in_play(who.play.fight.house_rules)
        options = [
            option(f"{stat} {word}".strip(), replace(variation, stats=(stat,)), stat[0], word and f"use {word}")
            for word, variation in variations(who)
            for stat in stats
        ]
        sums = (summed for size in range(2, len(stats) + 1) for summed in combinations(stats, size))
        for place, summed in enumerate(sums, 1):
            options.append(
                option("+".join(summed), Approach(summed), str(place) if place < 10 else "", "add stats together")
            )
        return who.choose("D3", f"Which stat does {who.name} check?", options)

    def difficulties(self, who: Character, way: Approach) -> list[Option[Trial[Sheet, Approach]]]:
        return [Option(f"need {n}", Trial(way, n), hits_text(n), str(n), aliases=(str(n),)) for n in range(1, 6)]

    def title(self, who: Character, way: Approach) -> str:
        return "How many hits does it need?"

    def reach(self, way: Approach) -> int:
        return TELEKINESIS_REACH if "telekinesis" in way.kinds else squares.ANY_DISTANCE
