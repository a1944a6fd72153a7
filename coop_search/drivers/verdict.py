"""The report of `coop-search check-driver`."""

from collections.abc import Sequence
from typing import Any

from coop_search.core.messages import Odometry
from coop_search.drivers.audit import Finding, TopicLog, audit_topic
from coop_search.drivers.camera.audit import audit_camera
from coop_search.drivers.motion_audit import audit_motion
from coop_search.jobs.mission import Mission
from coop_search.models.messages import CameraScan
from coop_search.models.site.terrain import FLAT


def judge(log: TopicLog, logs: Sequence[TopicLog], mission: Mission[Any]) -> list[Finding]:
    motion, briefing = mission.contracts()[log.vehicle].motion, mission.briefing
    findings = list(audit_topic(log, briefing.step_s))
    heard = [sample.message for each in logs if each.vehicle == log.vehicle for sample in each.samples]
    states = [message for message in heard if isinstance(message, Odometry)]
    if log.topic.kind is Odometry:
        terrain = briefing.site.terrain if motion.flies else FLAT
        findings += audit_motion(states, motion, briefing.bounds_m, terrain.ground)
    elif log.topic.kind is CameraScan:
        scans = [message for message in heard if isinstance(message, CameraScan)]
        findings += audit_camera(scans, states, briefing.team[log.vehicle].sensor)
    return findings


def report(logs: Sequence[TopicLog], mission: Mission[Any]) -> tuple[str, int]:
    """The text, and the number of faults."""
    lines: list[str] = []
    faults = unchecked = 0
    for log in logs:
        topic, findings = log.name, judge(log, logs, mission)
        own_faults = sum(finding.is_fault for finding in findings)
        faults, unchecked = faults + own_faults, unchecked + len(findings) - own_faults
        if not own_faults:
            lines.append(f"ok     {topic}: {_summary(log)}")
        lines += [
            f"{'FAULT' if each.is_fault else 'note':<6} {topic}: {each.name}: {each.advice}"
            for each in findings
        ]
    ending = "No faults, but see the notes." if unchecked else "No faults."
    lines.append(f"{faults} fault{'s' * (faults > 1)}." if faults else ending)
    return "\n".join(lines), faults


def _summary(log: TopicLog) -> str:
    if log.topic.is_command:
        return f"taken by {', '.join(sorted(peer.node for peer in log.peers))}"
    if not log.samples:
        return "not sent, which is allowed"
    span_s = log.samples[-1].arrival_s - log.samples[0].arrival_s
    return f"{(len(log.samples) - 1) / span_s:.1f} Hz" if span_s else "one message"
