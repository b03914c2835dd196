"""Mulligan policies for dealt hands."""

from collections.abc import Iterable
from dataclasses import dataclass

from dkcards._decks.deck import Deck
from dkcards._errors import InputError
from dkcards._needs import Need, doubts_about, meets, parse_needs, signatures
from dkcards._text import listed, quoted

POLICIES = ("never", "default", "keep-if")


@dataclass(frozen=True)
class Keeping:
    """Which opening hands are kept."""

    policy: str
    needs: tuple[Need, ...]
    masks: dict[str, int]
    """The needs that each card of the deck meets, by the card as text."""

    def holds(self, cards: Iterable[str]) -> bool:
        return meets([self.masks[card] for card in cards], [need.count for need in self.needs])

    def describe(self) -> list[str]:
        if self.policy == "never":
            return ["Mulligan: never."]
        if self.policy == "default":
            return ["Mulligan: a hand with no Dinosaur to play by turn 2 is redrawn."]
        wanted = listed(quoted(need.text) for need in self.needs)
        return [f"Mulligan: a hand is kept only if it holds {wanted}.", *doubts_about(self.needs)]


def choose_policy(policy: str | None, has_queries: bool, known: tuple[str, ...], usual: str) -> str:
    """Queries to keep imply the keep-if policy, and go with no other."""
    policy = policy or ("keep-if" if has_queries else usual)
    if policy not in known:
        raise InputError(
            f"There is no mulligan policy {quoted(policy)}. Try {listed(known, 'or')}."
        )
    if has_queries and policy != "keep-if":
        raise InputError(f"Queries to keep go with the keep-if policy, not with {policy}.")
    if policy == "keep-if" and not has_queries:
        raise InputError("The keep-if policy needs queries to keep, as in --keep 'level<=2'.")
    return policy


def keeping(deck: Deck, policy: str | None, keep: str | Iterable[str], usual: str) -> Keeping:
    needs = parse_needs(deck, keep)
    masks: dict[str, int] = {}
    for entry, mask in zip(deck.entries, signatures(deck, needs), strict=True):
        card = str(entry.card or entry.name)
        masks[card] = masks.get(card, 0) | mask
    return Keeping(choose_policy(policy, bool(needs), POLICIES, usual), needs, masks)
