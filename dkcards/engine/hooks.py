"""The points at which the rules consult an ability."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from dkcards.engine.questions import Purpose

if TYPE_CHECKING:
    from dkcards.engine.dinosaur import Dinosaur
    from dkcards.engine.side import Side

Condition = Callable[["Side", "Dinosaur"], object]
"""Asked about a Dinosaur and its owner's side."""
Effect = Callable[["Side", "Dinosaur"], object]
"""Done for a Dinosaur and its owner's side. Returning False skips the effects after it."""


class Trigger(NamedTuple):
    effect: Effect
    when: Condition
    name: str = ""


class Activation(NamedTuple):
    """An ability that its owner chooses to use in the Main Phase."""

    effect: Effect
    when: Condition
    purpose: Purpose
    name: str = ""
    grants: "Hooks | None" = None
    """What the Dinosaur gains for the turn, for a player to weigh."""


class Figure(NamedTuple):
    amount: int
    when: Condition


@dataclass(frozen=True, slots=True, eq=False)
class Hooks:
    """What one or more abilities do. Hooks add up, and a card's are added once, before play."""

    slashed: tuple[Trigger, ...] = ()
    slashed_from_hand: tuple[Trigger, ...] = ()
    attacks: tuple[Trigger, ...] = ()
    attacked_directly: tuple[Trigger, ...] = ()
    won: tuple[Trigger, ...] = ()
    lost: tuple[Trigger, ...] = ()
    saves: tuple[Trigger, ...] = ()
    turn_end: tuple[Trigger, ...] = ()
    rival_turn_end: tuple[Trigger, ...] = ()
    activations: tuple[Activation, ...] = ()

    has_power: tuple[Figure, ...] = ()
    has_power_last: tuple[Figure, ...] = ()
    power_bonus: tuple[Figure, ...] = ()
    has_life: tuple[Figure, ...] = ()
    loss_shield: tuple[Figure, ...] = ()
    stuns: tuple[Condition, ...] = ()
    zeroes_power: bool = False
    mutes_super_moves: bool = False
    protects: bool = False
    masters: tuple[str, ...] = ()

    slash_needs: tuple[Condition, ...] = ()
    tribute: int = 0
    tribute_bonus: int = 0
    carries: tuple[tuple[str, int], ...] = ()
    armors: bool = False
    defends: bool = False
    team_up: int = 0

    bans_levels: tuple[int, ...] = ()
    hand_limits: tuple[int, ...] = ()
    allies_life: int = 0
    bans_healing: bool = False
    bans_ability_damage: bool = False
    bans_defenders: bool = False

    changes_power: bool = field(init=False)
    """Whether a battle needs more than the printed Power, which most do not."""

    def __post_init__(self) -> None:
        changes = self.has_power or self.has_power_last or self.power_bonus or self.zeroes_power
        object.__setattr__(self, "changes_power", bool(changes))

    def __add__(self, other: "Hooks") -> "Hooks":
        return _sum(self, other)

    @property
    def lasting(self) -> bool:
        """Whether the Dinosaur matters outside its own actions and battles."""
        return bool(
            self.turn_end
            or self.rival_turn_end
            or self.bans_levels
            or self.hand_limits
            or self.allies_life
            or self.bans_healing
            or self.bans_ability_damage
            or self.bans_defenders
        )

    def named(self, name: str) -> "Hooks":
        """The same hooks, with the name that logs and players see."""
        changes: dict[str, Any] = {}
        for hook in _HOOKS:
            items = getattr(self, hook)
            if items and isinstance(items, tuple) and isinstance(items[0], Trigger | Activation):
                changes[hook] = tuple(item._replace(name=item.name or name) for item in items)
        return replace(self, **changes)


_HOOKS = [hook.name for hook in fields(Hooks) if hook.init]


@lru_cache(maxsize=4096)
def _sum(first: Hooks, second: Hooks) -> Hooks:
    pairs = ((getattr(first, hook), getattr(second, hook)) for hook in _HOOKS)
    values: list[Any] = [a or b if isinstance(a, bool) else a + b for a, b in pairs]
    return Hooks(*values)


NO_HOOKS = Hooks()
