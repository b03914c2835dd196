"""The game engine. Use it to add an ability or a player, or to run a game step by step."""

from dkcards.engine import board_effects, conditions, effects, triggers
from dkcards.engine.dinosaur import Dinosaur
from dkcards.engine.game import Event, Game
from dkcards.engine.good_player import GoodPlayer
from dkcards.engine.hooks import Hooks
from dkcards.engine.lineup import Lineup
from dkcards.engine.pieces import Piece
from dkcards.engine.player import Player
from dkcards.engine.questions import Purpose, Question
from dkcards.engine.random_player import RandomPlayer
from dkcards.engine.registry import is_modelled, register_ability
from dkcards.engine.seat import Attack, Seat, Slash, Use
from dkcards.engine.side import Side

__all__ = [
    "Attack",
    "Dinosaur",
    "Event",
    "Game",
    "GoodPlayer",
    "Hooks",
    "Lineup",
    "Piece",
    "Player",
    "Purpose",
    "Question",
    "RandomPlayer",
    "Seat",
    "Side",
    "Slash",
    "Use",
    "board_effects",
    "conditions",
    "effects",
    "is_modelled",
    "register_ability",
    "triggers",
]
