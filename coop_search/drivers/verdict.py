"""The report of `coop-search check-driver`."""

from collections.abc import Sequence
from typing import Any

from coop_search.core.messages import Odometry
from coop_search.drivers.audit import Finding, TopicLog, audit_topic
from coop_search.drivers.motion_audit import audit_motion
from coop_search.jobs.mission import Mission
from coop_search.models.site.terrain import FLAT


def judge(log: TopicLog, mission: Mission[Any]) -> list[Finding]:
    states = [sample.message for sample in log.samples if isinstance(sample.message, Odometry)]
    motion, briefing = mission.contracts()[log.vehicle].motion, mission.briefing
    terrain = briefing.site.terrain if motion.flies else FLAT
    return [
        *audit_topic(log, briefing.step_s),
        *audit_motion(states, motion, briefing.bounds_m, terrain.ground),
    ]


def report(logs: Sequence[TopicLog], mission: Mission[Any]) -> tuple[str, int]:
    """The text, and the number of faults."""
    lines: list[str] = []
    faults = unchecked = 0
    for log in logs:
        topic, findings = log.topic.name(log.vehicle), judge(log, mission)
        own_faults = sum(finding.is_fault for finding in findings)
        faults, unchecked = faults + own_faults, unchecked + len(findings) - own_faults
        if not own_faults:
            lines.append(f"ok     {topic}: {_summary(log)}")
        lines += [
            f"{'FAULT' if each.is_fault else 'note':<6} {topic}: {each.name}: {each.advice}"
            for each in findings
        ]
    ending = "No faults, but see the notes." if unchecked else "The driver keeps the contract."
    lines.append(f"{faults} fault{'s' * (faults > 1)}." if faults else ending)
    return "\n".join(lines), faults


def _summary(log: TopicLog) -> str:
    if log.topic.is_command:
        return f"taken by {', '.join(sorted(peer.node for peer in log.peers))}"
    if not log.samples:
        return "not sent, which is allowed"
    span_s = log.samples[-1].arrival_s - log.samples[0].arrival_s
    return f"{(len(log.samples) - 1) / span_s:.1f} Hz" if span_s else "one message"
