"""A design and the folder that keeps its runs: starting, resuming and extending a study."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, NoReturn, Self

from coop_search.core.errors import InputError
from coop_search.formats.output import claim, default_folder
from coop_search.formats.study_store import STORE_FILES, STORE_NAME, Manifest, RunKey, Store, open_store
from coop_search.jobs.loading import find_job
from coop_search.study.compare.cluster import fly_on_cluster
from coop_search.study.compare.design import Design
from coop_search.study.compare.identity import code_digest, describe, digest
from coop_search.study.compare.local import fly_locally
from coop_search.study.compare.moves import follow_moved_files
from coop_search.study.compare.results import PICTURED_POINTS, Results
from coop_search.study.compare.trial import Trial

if TYPE_CHECKING:
    import polars as pl

REPORT_FILES = ("runs.csv", "report.html")


def compare(
    scenario: str | Path,
    strategies: Sequence[str],
    runs: int,
    *,
    overrides: Mapping[str, Any] | None = None,
    sweep: Mapping[str, Iterable[Any]] | None = None,
    out: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> "pl.DataFrame":
    """Fly each strategy on the same seeds, and return a row per run.

    `overrides` and `sweep` take dotted keys; the setting `seed` is the first seed. With `out`, the runs
    are kept there beside runs.csv and report.html, and a second call resumes or extends the study.
    """
    design = Design(scenario, strategies, runs, overrides, sweep)
    with TemporaryDirectory(prefix="coop-search-") as scratch, Study(design, Path(out or scratch)) as study:
        study.fly(jobs, scheduler)
        results = study.save() if out else study.results()
    if failures := results.failures:
        warnings.warn(f"{len(failures)} runs failed, the first with {failures[0].error}", stacklevel=2)
    return results.table()


class Study:
    """It holds the lock on its folder until its `with` block ends. `waiting` is what is left to fly."""

    def __init__(self, design: Design, out: Path | None = None, overwrite: bool = False) -> None:
        """Claim the folder, or check that its runs are of this design."""
        self.design = design
        folder = out or _default_folder(design)
        resuming = not overwrite and (folder / STORE_NAME).exists()
        with ExitStack() as held:
            self.output = held.enter_context(
                claim(
                    folder,
                    REPORT_FILES if resuming else (*REPORT_FILES, *STORE_FILES),
                    inputs=design.input_files,
                    overwrite=overwrite,
                    extend=resuming,
                    resumable=self._is_of_this_design,
                )
            )
            self._admit()
            self._held = held.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.close()

    @property
    def folder(self) -> Path:
        return self.output.folder

    def fly(
        self,
        jobs: int | None = None,
        scheduler: str | None = None,
        on_run: Callable[[int], None] = lambda flown: None,
    ) -> None:
        """Fly the waiting runs on `jobs` cores (by default all) or on a Dask cluster, saving each at once."""
        if not self.waiting:
            return
        inputs, first_seed = self.design.inputs(self._point_numbers), self.design.seeds[0]
        trials = [Trial(key, key.seed == first_seed and key.point < PICTURED_POINTS) for key in self.waiting]
        runs = fly_on_cluster(inputs, trials, scheduler) if scheduler else fly_locally(inputs, trials, jobs)
        with self._store() as store, closing(runs):
            for flown, run in enumerate(runs, 1):
                store.add(run)
                del self.waiting[run.key]
                on_run(flown)

    def results(self) -> Results:
        """Of every run in the folder, those of earlier commands included."""
        return Results.read(self.folder, unflown=len(self.waiting))

    def save(self) -> Results:
        """Write runs.csv and report.html. Only a study that lacks no run replaces earlier results."""
        results = self.results()
        with self.output.writing() as drafts:
            write_report(results, drafts)
        if not (self.output.earlier and (results.unflown or results.failures)):
            self.output.finish()
        return results

    @contextmanager
    def _store(self) -> Iterator[Store]:
        with self.output.ledger.changing(*STORE_FILES), open_store(self.folder) as store:
            yield store

    def _is_of_this_design(self, folder: Path) -> bool:
        try:
            then, now = Results.read(folder), self.design
        except InputError:
            return False
        stored = (then.manifest.code, then.manifest.points, then.manifest.settings, then.manifest.strategies)
        same = stored == (code_digest(), now.points, now.settings, now.strategy_digests)
        return same and all(run.key.seed in now.seeds for run in then.runs)

    def _admit(self) -> None:
        design = self.design
        with self._store() as store, store.transaction():
            follow_moved_files(store, design)
            finished, manifest = store.finished(), store.manifest()
            if not (manifest and finished):
                manifest = Manifest(design.scenario.name, design.scenario.job, code_digest())
            self._admit_strategies(manifest, {key.strategy for key in finished})
            self._point_numbers = self._admit_points(manifest)
            keys = [
                RunKey(point, strategy, seed)
                for seed in design.seeds
                for point in self._point_numbers
                for strategy in design.strategies
            ]
            self.waiting = {key: None for key in keys if key not in finished}
            if self.waiting and manifest.code != code_digest():
                self._refuse("by another version of coop_search")
            store.forget_failed_strategies()
            store.set_manifest(manifest)
        self.kept = len(keys) - len(self.waiting)

    def _admit_strategies(self, manifest: Manifest, flown: set[str]) -> None:
        for name, source in self.design.strategy_digests.items():
            if name in flown and manifest.strategies[name] != source:
                self._refuse(f"before the code of {name} changed")
        kept = {name: source for name, source in manifest.strategies.items() if name in flown}
        if kept.keys() <= self.design.strategy_digests.keys():
            kept = {}  # so the order given now holds
        manifest.strategies = kept | self.design.strategy_digests

    def _admit_points(self, manifest: Manifest) -> list[int]:
        """The number of each of the design's points in the manifest, to which new ones are added."""
        design = self.design
        if manifest.points:
            first = manifest.points[0]
            if manifest.job != design.scenario.job:
                self._refuse(f"on a scenario of the job {manifest.job}")
            if first.keys() != design.points[0].keys():
                self._refuse(f"with a sweep of {', '.join(first) or 'nothing'}")
            if first not in design.points:
                self._expect(manifest, 0, describe(design.open(first)))
        for point, settings in zip(design.points, design.settings, strict=True):
            if point in manifest.points:
                self._expect(manifest, manifest.points.index(point), settings)
            else:
                manifest.points.append(point)
                manifest.settings.append(settings)
        return [manifest.points.index(point) for point in design.points]

    def _expect(self, manifest: Manifest, point: int, now: dict[str, str]) -> None:
        """A changed file is named first, since other settings may follow from it."""
        then = manifest.settings[point]
        if manifest.code != code_digest():  # so no more runs will be flown
            excused = set(find_job(manifest.job).changed_defaults) - self.design.given_keys
            then = {key: value for key, value in then.items() if key not in excused}
        files = {key: value for key, value in then.items() if "." in key and value.startswith("content ")}
        for key, value in (files | then).items():
            if now.get(key, value) != value:
                self._refuse(f"with {key} = {value:.60}, which is now {now[key]:.60}")

    def _refuse(self, how: str) -> NoReturn:
        raise InputError(
            f"{self.folder}: its runs were flown {how}; choose another --out, or add --overwrite"
        )


def write_report(results: Results, folder: Path) -> None:
    """Write runs.csv and report.html into a scratch folder."""
    from coop_search.formats.study_files import write_runs
    from coop_search.study.compare.report import report_html

    write_runs(folder / "runs.csv", results.table())
    (folder / "report.html").write_text(report_html(results), encoding="utf-8", newline="")


def _default_folder(design: Design) -> Path:
    """The same for the same command, whatever its number of runs, and another once anything has changed."""
    what = digest([design.points, design.settings, design.strategy_digests, design.seeds[0], code_digest()])
    return default_folder(f"{design.scenario.name:.50}-study-{what:.8}")
