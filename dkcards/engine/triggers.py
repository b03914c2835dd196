"""When an ability acts. Each function turns effects or a figure into hooks."""

from collections.abc import Callable
from typing import Protocol

from dkcards.engine.conditions import always, both
from dkcards.engine.effects import Discard, gain_for_turn, sequence
from dkcards.engine.hooks import Activation, Condition, Effect, Figure, Hooks, Trigger
from dkcards.engine.questions import Purpose


class _Event(Protocol):
    def __call__(self, *effects: Effect, when: Condition = always) -> Hooks: ...


def _event(place: Callable[[tuple[Trigger]], Hooks]) -> _Event:
    def hooks(*effects: Effect, when: Condition = always) -> Hooks:
        return place((Trigger(sequence(*effects), when),))

    return hooks


when_slashed = _event(lambda triggers: Hooks(slashed=triggers))
when_slashed_from_hand = _event(lambda triggers: Hooks(slashed_from_hand=triggers))
when_attacking = _event(lambda triggers: Hooks(attacks=triggers))
after_direct_attack = _event(lambda triggers: Hooks(attacked_directly=triggers))
after_win = _event(lambda triggers: Hooks(won=triggers))
after_loss = _event(lambda triggers: Hooks(lost=triggers))
saved_by = _event(lambda triggers: Hooks(saves=triggers))
at_turn_end = _event(lambda triggers: Hooks(turn_end=triggers))
at_rival_turn_end = _event(lambda triggers: Hooks(rival_turn_end=triggers))


def activated(
    purpose: Purpose, *effects: Effect, cost: Discard | None = None, when: Condition = always
) -> Hooks:
    """Used by choice in the Main Phase: once a turn on a Dinosaur, once a game on a Character."""
    if cost:
        effects, when = (cost, *effects), both(cost.payable, when)
    return Hooks(activations=(Activation(sequence(*effects), when, purpose),))


def boost(cost: Discard, gains: Hooks) -> Hooks:
    """Once in your turn, pay the cost and the Dinosaur has these hooks until the turn ends."""
    effect = sequence(cost, gain_for_turn(gains))
    return Hooks(activations=(Activation(effect, cost.payable, Purpose.BOOST, grants=gains),))


def has_power(amount: int, when: Condition = always) -> Hooks:
    return Hooks(has_power=(Figure(amount, when),))


def power_bonus(amount: int, when: Condition = always) -> Hooks:
    return Hooks(power_bonus=(Figure(amount, when),))


def carries(card_class: str, from_turn: int) -> Hooks:
    """The card of this class and of its family may be Dino Slashed on top of it."""
    return Hooks(carries=((card_class, from_turn),))
