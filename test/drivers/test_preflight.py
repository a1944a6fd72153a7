import os
import socket
import time

import pytest

from coop_search.core.errors import CoopSearchError, SettingError
from coop_search.core.scenario import DriverSettings
from coop_search.drivers.mavlink import preflight
from coop_search.drivers.mavlink.endpoint import Endpoint, autopilot_of
from coop_search.jobs.uav.mission import UavMission
from coop_search.jobs.uav.resolve import resolve_uav_scenario
from coop_search.jobs.uav.scenario import UavScenario

pytest.importorskip("pymavlink")

AREA = {"origin": {"latitude_deg": 47.4, "longitude_deg": 8.55}}
ROUTER = "udpout:127.0.0.1:14600"


def check_aircraft(*autopilots, area=AREA):
    scenario = resolve_uav_scenario(UavScenario(area=area, driver={"autopilots": autopilots}), None)
    preflight.check_aircraft(UavMission(scenario))


@pytest.mark.parametrize(
    ("autopilots", "message"),
    [
        *(
            ([{"endpoint": text}], "write udpin")
            for text in ("14550", "udpin::14550", "udpin:127.0.0.1:70000", "flight.tlog")
        ),
        ([{"endpoint": "udpin:127.0.0.1:14541"}], "two aircraft have the endpoint"),
        ([{"endpoint": ROUTER}, {"endpoint": ROUTER, "system_id": 2}], "two aircraft have the endpoint"),
        ([{}, {}, {}], "lists 3 vehicles for a team of 2"),
    ],
)
def test_bad_autopilot_settings_are_refused(autopilots, message):
    with pytest.raises(SettingError, match=message):
        check_aircraft(*autopilots)


def test_aircraft_need_an_origin_room_and_pymavlink(monkeypatch):
    check_aircraft({"endpoint": ROUTER, "system_id": 1}, {"endpoint": ROUTER, "system_id": 2})
    with pytest.raises(SettingError, match=r"area\.origin"):
        check_aircraft(area={})
    with pytest.raises(SettingError, match="to loiter in a wind"):
        check_aircraft(area=AREA | {"size_m": 600})
    monkeypatch.setattr(preflight, "find_spec", lambda _: None)
    with pytest.raises(CoopSearchError, match=r"coop_search\[mavlink\]"):
        check_aircraft()


def test_default_endpoints_are_on_loopback():
    assert str(autopilot_of(DriverSettings(), 1)[0]) == "udpin:127.0.0.1:14541"


@pytest.mark.parametrize(
    ("kind", "socket_type"), [("udpout", socket.SOCK_DGRAM), ("tcp", socket.SOCK_STREAM)]
)
def test_reaching_out_on_loopback_listens_nowhere_else(kind, socket_type):
    with socket.socket(type=socket_type) as autopilot:
        autopilot.bind(("127.0.0.1", 0))
        autopilot.settimeout(10)
        if kind == "tcp":
            autopilot.listen()
        connection = Endpoint(kind, *autopilot.getsockname()).open()
        connection.write(b"hello")
        with autopilot.accept()[0] if kind == "tcp" else autopilot as peer:
            assert peer.recv(99) == b"hello"
        assert connection.port.getsockname()[0] == "127.0.0.1"
        connection.close()


def test_a_serial_port_carries_bytes_and_a_missing_one_is_named():
    pytest.importorskip("serial")
    autopilot, device = os.openpty()
    settings = DriverSettings(autopilots=[{"endpoint": f"{os.ttyname(device)},57600"}])
    connection = autopilot_of(settings, 0)[0].open()
    os.write(autopilot, b"\xfd\r\n")
    time.sleep(0.2)
    assert connection.recv(99) == b"\xfd\r\n"
    connection.close()
    for descriptor in (autopilot, device):
        os.close(descriptor)
    with pytest.raises(CoopSearchError, match="cannot open /dev/no_such_port"):
        Endpoint("serial", "/dev/no_such_port", 57600).open()
