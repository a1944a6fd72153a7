"""Routes for the flights of UAVs that share an airspace: tours on the lattice, then fitted to the map."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely

from coop_search.core.arrays import Floats
from coop_search.flying.sortie import TIME_FACTOR
from coop_search.models.motion.aircraft import CLIMB_SHARE
from coop_search.models.motion.fence import Fence
from coop_search.models.motion.route import Route
from coop_search.models.site.area import Area
from coop_search.models.site.routes import Router
from coop_search.models.site.terrain import values_at
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.planning.annealing import Cooling, anneal
from coop_search.rescue.planning.first_tours import grow_tours
from coop_search.rescue.planning.fitting import Ground, Routes, fit_routes
from coop_search.rescue.planning.lattice import Lattice
from coop_search.rescue.planning.legs import STOP, Detours, Records, reversal_cost_m
from coop_search.rescue.planning.schedule import PlannedFlight
from coop_search.rescue.planning.tours import TOUR
from coop_search.rescue.rewards import RewardMap

TRIALS_PER_STOP = 20_000
MOST_TRIALS = 12_000_000
# A later plan, with less to gain than the first, gets fewer trials, but at least this share.
LEAST_STAKE = 0.15
FITTING_ITERATIONS = 150
PLACES_PER_STOP = 3
SHORTCUTS = 1.04  # a tour may be this much over its budget, since fitting rounds its corners
SPARE = 0.005  # of a battery, for what the routes' costs leave out
LATER_S = 1800.0  # a find that the plan leaves to others counts as up to this long after its end
WANTED_TRIALS = 4  # times as many for a flight that is about to begin
TEMPERATURES = (0.2, 0.02)  # of the mean reward of a tour's stops
SLACK_SWATHS = (15.0, 3.0)


class TeamRouter:
    """Plans one group's routes. The lattice has the group's mean swath, and fitting uses each UAV's own."""

    def __init__(self, briefing: FindBriefing, names: Sequence[str], router: Router, effort: float) -> None:
        self.map = RewardMap(briefing, names)
        self._briefing, self._router, self._effort = briefing, router, effort
        self._lattice, self._first_gain = Lattice(self.map, router), 0.0
        self._fence = Fence.around(Area(router.region), 0.0, 0.0)._replace(margin_m=-1.0)
        uav = briefing.team[names[0]]
        per_metre_up = uav.motion.speed_mps / (CLIMB_SHARE * uav.motion.climb_mps)
        self._rise = uav.floor._replace(values=uav.floor.values * per_metre_up)

    def routes_m(
        self, rewards: Floats, flights: Sequence[PlannedFlight], wanted: Sequence[int]
    ) -> list[Floats]:
        """For the wanted flights. The others are planned too, so that ground is left that suits them."""
        swath_m, budgets_m = self._lattice.swath_m, np.array([each.budget_m for each in flights])
        stop_count = int(budgets_m.sum() / swath_m) + 1
        bases_m = np.array(
            [place_m for each in flights for place_m in (each.start_m, each.home_m or each.start_m)]
        )
        places_m, gains, passes = self._lattice.richest(
            rewards, PLACES_PER_STOP * stop_count + 50, bases_m[::2], budgets_m
        )
        if not len(gains):
            return [bases_m[2 * index : 2 * index + 2] for index in wanted]
        places = self._places(np.vstack([places_m, *map(self._router.nearest_m, bases_m)]), gains)
        detours = Detours.within(self._router.region, places, swath_m / 10)
        least_gain = gains[:stop_count][-1]
        tours = self._tours(flights, len(gains), least_gain / swath_m)
        stops = np.zeros((len(tours) + 2, int(2 * budgets_m.max() / swath_m) + 20), STOP)
        self._grow(tours, stops, places, detours, flights)
        self._first_gain = self._first_gain or gains[:stop_count].mean()
        stake = min(max(gains[:stop_count].mean() / self._first_gain, LEAST_STAKE), 1.0)
        trials = (
            min(TRIALS_PER_STOP * (budgets_m[wanted].sum() / swath_m + 2), MOST_TRIALS) * stake * self._effort
        )
        attention = budgets_m * np.where(np.isin(np.arange(len(tours)), wanted), WANTED_TRIALS, 1)
        cooling = Cooling(
            int(trials),
            np.repeat(np.arange(len(tours)), np.ceil(4 * attention / attention.mean()).astype(int)),
            TEMPERATURES,
            (SLACK_SWATHS[0] * swath_m, SLACK_SWATHS[1] * swath_m),
            least_gain / swath_m / 20,
        )
        anneal(tours, stops, places, self._lattice.neighbours(places_m, passes, bases_m), detours, cooling, 0)
        visits = [stops[index, : tours[index]["count"] + (tours[index]["home"] >= 0)] for index in wanted]
        corners_m = [self._router.within_m(np.column_stack([each["x_m"], each["y_m"]])) for each in visits]
        return self._fitted_m(rewards, corners_m, [flights[index] for index in wanted], tours[wanted])

    def _places(self, places_m: Floats, gains: Floats) -> Records:
        """The bases come last, and have no reward."""
        places = np.zeros(len(places_m), STOP)
        places["place"], places["rise_m"] = np.arange(len(places)), values_at(self._rise, places_m)
        places["x_m"], places["y_m"] = places_m.T
        places["reward"][: len(gains)] = gains
        return places

    def _tours(self, flights: Sequence[PlannedFlight], first_base: int, price_per_m: float) -> Records:
        horizon_s = max(each.start_s + each.duration_s for each in flights)
        later_s = min(LATER_S, horizon_s)
        tours, unit_s = np.zeros(len(flights), TOUR), horizon_s / 2 + later_s
        for index, (tour, planned) in enumerate(zip(tours, flights, strict=True)):
            tour["start"] = first_base + 2 * index
            tour["home"] = tour["start"] + 1 if planned.home_m else -1
            tour["budget_m"], tour["price_per_m"] = SHORTCUTS * planned.budget_m, price_per_m
            tour["weight"] = (horizon_s + later_s - planned.start_s) / unit_s
            tour["fade_per_m"] = 1 / (planned.speed_mps * unit_s)
            tour["reversal_m"] = reversal_cost_m(
                self._briefing.team[planned.name].motion, self._lattice.swath_m
            )
        return tours

    def _grow(
        self,
        tours: Records,
        stops: Records,
        places: Records,
        detours: Detours,
        flights: Sequence[PlannedFlight],
    ) -> None:
        """The first flight of each UAV gets the richest places, the second the next richest, and so on."""
        flown, rounds = Counter[str](), []
        for planned in flights:
            rounds.append(flown[planned.name])
            flown[planned.name] += 1
        is_free, offered = np.zeros(len(places), bool), 0
        for round_ in range(max(rounds) + 1):
            rows = np.flatnonzero(np.array(rounds) == round_)
            more = int(tours["budget_m"][rows].sum() / self._lattice.swath_m) + 1
            is_free[offered : offered + more] = places["reward"][offered : offered + more] > 0
            some_tours, some_stops, offered = tours[rows], stops[rows], offered + more
            grow_tours(some_tours, some_stops, places, detours, is_free)
            tours[rows], stops[rows] = some_tours, some_stops

    def _fitted_m(
        self, rewards: Floats, corners_m: Sequence[Floats], flights: Sequence[PlannedFlight], tours: Records
    ) -> list[Floats]:
        radii_m = np.array([self._briefing.sensors[each.name].radius_m for each in flights])
        corners_m = [
            Route.through(each).evenly_m(1.3 * radius_m)
            for each, radius_m in zip(corners_m, radii_m, strict=True)
        ]
        routes = Routes(
            np.vstack(corners_m),
            np.cumsum([0, *map(len, corners_m)]),
            np.array(
                [
                    each.budget_m - _reserve_m(each, route_m)
                    for each, route_m in zip(flights, corners_m, strict=True)
                ]
            ),
            radii_m,
            tours["reversal_m"].copy(),
            tours["home"] >= 0,
            tours["price_per_m"] / tours["weight"],
        )
        ground = Ground(self.map.grid, rewards, self.map.misses, self._fence, self._rise)
        fit_routes(ground, routes, round(FITTING_ITERATIONS * min(self._effort, 1.0) ** 0.5))
        return [
            shapely.get_coordinates(
                shapely.LineString(each).simplify(radius_m / 100, preserve_topology=False)
            )
            if Route.through(each).length_m > radius_m
            else each
            for each, radius_m in zip(np.split(routes.corners_m, routes.firsts[1:-1]), radii_m, strict=True)
        ]


def _reserve_m(planned: PlannedFlight, corners_m: Floats) -> float:
    """A UAV allows more than it needs for the way home. With less in hand, it would leave its route early."""
    if planned.home_m is None:
        return 0.0
    route = Route.through(corners_m)
    allowed_m = TIME_FACTOR * np.hypot(*(corners_m - planned.home_m).T) + SPARE * planned.budget_m
    return min(float((allowed_m - (route.length_m - route.along_m)).max()), planned.budget_m / 2)
