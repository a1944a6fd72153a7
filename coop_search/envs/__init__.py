"""Learning environments for every job, on the same components as any other run. They need the extra `rl`."""

from importlib.util import find_spec

from coop_search.core.errors import CoopSearchError

if not all(map(find_spec, ("greenlet", "gymnasium", "pettingzoo"))):
    raise CoopSearchError("the environments need PettingZoo; run `pip install 'coop_search[rl]'`")

from coop_search.envs.parallel import SearchEnv, parallel_env
from coop_search.envs.single import VehicleEnv, single_env

__all__ = ["SearchEnv", "VehicleEnv", "parallel_env", "single_env"]
