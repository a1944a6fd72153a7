"""The report of `coop-search check-driver`."""

from collections.abc import Sequence

from coop_search.core.briefing import Briefing
from coop_search.core.messages import Odometry
from coop_search.core.source_briefing import SourceBriefing
from coop_search.drivers.audit import Finding, Hearing, audit_topic
from coop_search.drivers.motion_audit import audit_motion


def judge(hearing: Hearing, briefing: Briefing | SourceBriefing) -> list[Finding]:
    states = [sample.message for sample in hearing.samples if isinstance(sample.message, Odometry)]
    flies = isinstance(briefing, Briefing)
    speed_mps = (
        briefing.team[hearing.vehicle].airframe.speed_mps
        if isinstance(briefing, Briefing)
        else briefing.speed_mps
    )
    return [
        *audit_topic(hearing, briefing.step_s),
        *audit_motion(states, speed_mps, flies, briefing.bounds_m),
    ]


def report(hearings: Sequence[Hearing], briefing: Briefing | SourceBriefing) -> tuple[str, int]:
    """The text, and the number of faults."""
    lines: list[str] = []
    faults = unchecked = 0
    for hearing in hearings:
        topic, findings = hearing.term.topic(hearing.vehicle), judge(hearing, briefing)
        own_faults = sum(finding.is_fault for finding in findings)
        faults, unchecked = faults + own_faults, unchecked + len(findings) - own_faults
        if not own_faults:
            lines.append(f"ok     {topic}: {_summary(hearing)}")
        lines += [
            f"{'FAULT' if each.is_fault else 'note':<6} {topic}: {each.name}: {each.advice}"
            for each in findings
        ]
    ending = "No faults, but see the notes." if unchecked else "The driver keeps the contract."
    lines.append(f"{faults} fault{'s' * (faults > 1)}." if faults else ending)
    return "\n".join(lines), faults


def _summary(hearing: Hearing) -> str:
    if hearing.term.is_command:
        return f"taken by {', '.join(sorted(peer.node for peer in hearing.peers))}"
    if not hearing.samples:
        return "not sent, which is allowed"
    span_s = hearing.samples[-1].arrival_s - hearing.samples[0].arrival_s
    return f"{(len(hearing.samples) - 1) / span_s:.1f} Hz" if span_s else "one message"
