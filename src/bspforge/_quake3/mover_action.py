"""What sets movers off: the player's touch, a shot, and the entities that target them."""

import math
import random
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bspforge._quake3.entities import Entity
from bspforge._quake3.motions import Named, has_flag, number_or
from bspforge._quake3.mover_teams import Mover, MoverModel, Team
from bspforge._scene.action import Obstacle, Player
from bspforge._scene.camera import Camera
from bspforge._scene.hull import ZERO, moved
from bspforge._scene.model import Solids
from bspforge._scene.obstacles import Box, Shape, Surroundings, box_around, boxes_meet

_FRAME = 0.05  # of the game's server
_MOST_STEPS = 2000  # a longer time is gone through in larger steps
_TOUCH = 0.25  # a player this near a mover touches it
_SHOT_RANGE = 8192
_ONE_TEAM_ONLY, _RANDOM_TARGET, _STARTS_ON = 1 | 2, 4, 1  # spawnflags


def _rest_box(mover: Mover) -> NDArray[np.float64]:
    return np.add(mover.model.bounds, mover.motion.at(0)[0])


def _own_trigger(team: Team) -> Box | None:
    """The box that the game gives a door or lift which nothing else sets off."""
    entity = team.leader.model.entity
    if "targetname" in entity:
        return None
    if entity.kind == "func_door" and not int(entity.number("health")):
        corners = np.vstack([_rest_box(mover) for mover in team.movers])
        low, high = corners.min(0) - 1, corners.max(0) + 1
        reach = 120 * np.eye(3)[np.argmin(high - low)]
        return *(low - reach).tolist(), *(high + reach).tolist()
    if entity.kind == "func_plat":
        low, high = _rest_box(team.leader)
        middle = (low + high) / 2
        low, high = np.add(low, (33, 33, 0)), np.add(high, (-33, -33, 8))
        is_narrow = high <= low
        low, high = np.where(is_narrow, middle, low), np.where(is_narrow, middle + 1, high)
        return *low.tolist(), *high.tolist()
    return None


class MoverAction:
    """A level's movers. Waits that the game varies at random take their mean."""

    def __init__(
        self,
        models: list[MoverModel],
        triggers: list[tuple[Entity, Shape]],
        entities: list[Entity],
        named: Named,
        walls: Solids,
    ) -> None:
        self._movers = [Mover(model) for model in models]
        self.obstacles = [mover.obstacle for mover in self._movers]
        self._shown = [0.0] * len(models)  # the time of each mover's last vertices
        self._named, self._walls = named, walls
        self._triggers = [(e, shape, Obstacle(shape.solids)) for e, shape in triggers]
        members: dict[str | int, list[Mover]] = {}
        for number, mover in enumerate(self._movers):
            members.setdefault(mover.model.entity.get("team", number), []).append(mover)
        self._teams = [Team(movers) for movers in members.values()]
        self._team_of = {id(m.model.entity): team for team in self._teams for m in team.movers}
        self._boxes = [(team, box) for team in self._teams if (box := _own_trigger(team))]
        self._time, self._random = 0.0, random.Random(0)
        self._due: dict[int, tuple[float, Entity]] = {}  # when an entity sets off its targets
        self._rearmed: dict[int, float] = {}  # when a trigger can be set off again
        for entity in entities:
            if entity.kind == "trigger_always":
                self._delay(entity, 0.3)
            elif entity.kind == "func_timer" and has_flag(entity, _STARTS_ON):
                self._delay(entity, 0.1)

    def advance(self, seconds: float, player: Player | None) -> None:
        steps = min(math.ceil(seconds / _FRAME), _MOST_STEPS)
        for _ in range(steps):
            self._time += seconds / steps
            if player:
                self._touch(player)
            for team in self._teams:
                for entity in team.advance(seconds / steps, player):
                    self._use_targets(entity)
            for _, entity in [due for due in self._due.values() if due[0] <= self._time]:
                self._due.pop(id(entity), None)
                if entity.kind == "func_timer":
                    self._delay(entity, number_or(entity, "wait", 1))
                self._use_targets(entity)

    def use(self, camera: Camera) -> str | None:
        """There is no gun, so the key stands for a shot."""
        eye = camera.position
        end = moved(eye, camera.axes()[2].tolist(), _SHOT_RANGE)
        nearest, struck = (self._surroundings.trace(eye, end, ZERO) or (1,))[0], None
        for mover in self._movers:
            hit = mover.model.shape.trace(mover.obstacle, eye, end, ZERO)
            if hit and hit[0] <= nearest:
                nearest, struck = hit[0], mover.model.entity
        if struck is None or struck.kind not in ("func_door", "func_button", "func_plat"):
            return None
        team = self._team_of[id(struck)]
        is_plain_door = struck.kind == "func_door" and _own_trigger(team) is not None
        if is_plain_door or (struck.kind != "func_plat" and int(struck.number("health"))):
            if team.is_at_rest:
                team.use()
            return None
        if "targetname" in struck:
            return f'This {struck.kind} is set off by what targets "{struck["targetname"][:64]}"'
        return f"This {struck.kind} is set off by touch"

    def changed_vertices(self, camera: Camera) -> Iterator[tuple[int, NDArray[np.void]]]:
        for number, mover in enumerate(self._movers):
            if mover.time != self._shown[number] and len(mover.model.vertices):
                self._shown[number] = mover.time
                yield mover.model.first, mover.vertices()

    @cached_property
    def _surroundings(self) -> Surroundings:
        return Surroundings(self._walls)

    def _touch(self, player: Player) -> None:
        centre, half = player.box
        box = box_around(centre, half)
        for team, trigger in self._boxes:
            if boxes_meet(box, trigger):
                is_door = team.leader.model.entity.kind == "func_door"
                if team.is_at_rest or (is_door and team.leader.rate <= 0):
                    team.use()
        for entity, shape, place in self._triggers:
            if shape.touches(place, centre, half) and self._sets_off(entity):
                self._use_targets(entity)
        half = moved(half, (1, 1, 1), _TOUCH)
        for mover in self._movers:
            entity, team = mover.model.entity, self._team_of[id(mover.model.entity)]
            is_button = entity.kind == "func_button" and team.is_at_rest
            is_raised_lift = entity.kind == "func_plat" and team.wait is not None
            is_sensing = is_raised_lift or (is_button and not int(entity.number("health")))
            if is_sensing and mover.model.shape.touches(mover.obstacle, centre, half):
                team.use()

    def _delay(self, entity: Entity, seconds: float) -> None:
        self._due[id(entity)] = self._time + seconds, entity

    def _sets_off(self, trigger: Entity) -> bool:
        if has_flag(trigger, _ONE_TEAM_ONLY) or self._time < self._rearmed.get(id(trigger), 0):
            return False
        wait = number_or(trigger, "wait", 0.5)
        self._rearmed[id(trigger)] = self._time + wait if wait > 0 else math.inf
        return True

    def _use_targets(self, source: Entity) -> None:
        sources, passed = [source], {id(source)}  # relays may form a circle
        while sources:
            source = sources.pop()
            targets = self._named.get(source.get("target", "").lower(), [])
            if targets and source.kind == "target_relay" and has_flag(source, _RANDOM_TARGET):
                targets = [self._random.choice(targets)]
            # A team answers once, however many of its members have the name.
            for team in dict.fromkeys(self._team_of.get(id(target)) for target in targets):
                if team:
                    team.use()
            for target in targets:
                if id(target) not in passed and self._passes_on(target):
                    passed.add(id(target))
                    sources.append(target)

    def _passes_on(self, entity: Entity) -> bool:
        """Use one that is no mover. Returns whether it sets off its own targets at once."""
        match entity.kind:
            case "target_relay":
                return not has_flag(entity, _ONE_TEAM_ONLY)
            case "trigger_multiple":
                return self._sets_off(entity)
            case "target_delay":
                self._delay(entity, number_or(entity, "delay", entity.number("wait")) or 1)
            case "func_timer" if self._due.pop(id(entity), None) is None:
                self._delay(entity, 0)
        return False
