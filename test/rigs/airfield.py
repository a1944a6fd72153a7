"""Aircraft in real time on loopback UDP, with their pilots and a camera over some parked targets.

Usage: python -m rigs.airfield PLAN.json TRUTH.jsonl
"""

import json
import math
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

import rclpy
from coop_search.msg import Scan
from rclpy.signals import SignalHandlerOptions
from rigs.airframe import TICK_S
from rigs.bench import AIRCRAFT

SIGHT_M = 650.0
TICKS_A_SECOND = round(1 / TICK_S)


class UdpWire:
    def __init__(self, port):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.connect(("127.0.0.1", port))
        self.socket.setblocking(False)

    def write(self, data):
        with suppress(ConnectionRefusedError):
            self.socket.send(data)

    def recv(self, size):
        with suppress(BlockingIOError, ConnectionRefusedError):
            return self.socket.recv(size)


def scan(aircraft, targets_m, time_s):
    message, (x_m, y_m) = Scan(), aircraft.place_m
    message.header.stamp.sec, message.header.stamp.nanosec = int(time_s), int(time_s % 1 * 1e9)
    nose_rad = math.pi / 2 - aircraft.attitude_rad[2]
    for east_m, north_m in ((x - x_m, y - y_m) for x, y in targets_m):
        if math.hypot(east_m, north_m) < SIGHT_M:
            message.range_m.append(math.hypot(east_m, north_m))
            message.azimuth_rad.append(math.remainder(math.atan2(north_m, east_m) - nose_rad, math.tau))
    return message


def answer_texts(aircraft):
    """The pilot does what the driver last asked."""
    if aircraft.texts and "to search" in aircraft.texts[-1]:
        aircraft.choose("loiter" if "reselect" in aircraft.texts[-1] else "search")
    aircraft.texts.clear()


def main(plan_file, truth_file):
    plan = json.loads(Path(plan_file).read_text())
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("camera")
    fleet = [AIRCRAFT[each.pop("dialect")](UdpWire(each.pop("port")), **each) for each in plan["aircraft"]]
    cameras = [node.create_publisher(Scan, f"/uav_{index}/scan", 1) for index in range(len(fleet))]
    began_s = time.time()
    with Path(truth_file).open("w") as truth:
        for tick in range(1, sys.maxsize):
            time.sleep(max(began_s + tick * TICK_S - time.time(), 0))
            for aircraft in fleet:
                aircraft.step()
            if tick % TICKS_A_SECOND == 0:
                for aircraft, camera in zip(fleet, cameras, strict=True):
                    camera.publish(scan(aircraft, plan["targets_m"], began_s + tick * TICK_S))
                    aircraft.heard.clear()
            if tick % 10 == 0:
                print(json.dumps([_truth(each) for each in fleet]), file=truth, flush=True)
                for aircraft in fleet:
                    answer_texts(aircraft)


def _truth(aircraft):
    names = ("place_m", "height_m", "mode", "texts")
    return {name: getattr(aircraft, name) for name in names}


if __name__ == "__main__":
    main(*sys.argv[1:])
