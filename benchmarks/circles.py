"""How evenly simulated residents share a circle, with the moderator and without.

    python -m benchmarks.circles [--circles N] [--answering 0.7] [--transcripts N] [--speech FILE]

The residents are simulated by the chances in cases/circles.toml, which are assumptions and not observations.
"willing" leaves out whoever ended as a listener, after two unanswered invitations; "anyone" counts them too.
`--speech` is JSON lines with a "text", such as transcribed meetings: every line is put to the moderator as a turn.
"""

import argparse
import json
import random
import statistics
import time
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from benchmarks.circle_simulation import MIXES, START, Seat, moderated, seats_for, unmoderated
from companion.core.ports import HearingModel
from companion.core.situation import Situation
from companion.providers.hearing import OnnxHearing
from moderator.core.balance import listening
from moderator.core.checking import Checker
from moderator.core.moves import FacilitatorRequest
from moderator.core.scripted import played, read_script
from moderator.core.state import Circle
from moderator.core.strategy import decide
from moderator.core.vocabulary import Role

TARGET = 0.7


def quietest_share(speakers: list[str], seats: list[Seat], without: Collection[str] = ()) -> float:
    """Of an equal share among those who would ever speak. Those `without` are left out, if that leaves a group."""
    counts = {seat.name: speakers.count(seat.name) for seat in seats if seat.willing}
    stayed = [count for name, count in counts.items() if name not in without]
    compared = stayed if len(stayed) > 1 else list(counts.values())
    return min(compared) * len(compared) / max(1, sum(compared))


def compare(count: int, answering: float, hearing: HearingModel) -> None:
    print(f"{'mix':<54}{'willing':>8}{'>=70%':>7}{'anyone':>8}{'alone':>7}{'AI lines':>10}{'repeats':>9}")
    for mix in MIXES:
        shares, anyone, alone, voices, repeats = [], [], [], [], 0
        for seed in range(count):
            seats = [replace(seat, answers=seat.answers * answering) for seat in seats_for(mix)]
            circle = moderated(seats, random.Random(seed), hearing)
            speakers = [line.speaker for line in circle.turns]
            listeners = [member.key for member in circle.members if listening(circle, member)]
            shares.append(quietest_share(speakers, seats, listeners))
            anyone.append(quietest_share(speakers, seats))
            alone.append(quietest_share(unmoderated(seats, len(speakers), random.Random(seed)), seats))
            voices.append(statistics.mean(line.role is not Role.RESIDENT for line in circle.lines))
            questions = [line.move.question for line in circle.lines if line.move and line.move.question]
            repeats += len(questions) - len(set(questions))
        met = statistics.mean(share >= TARGET for share in shares)
        print(
            f"{mix:<54}{statistics.mean(shares):>8.0%}{met:>7.0%}{statistics.mean(anyone):>8.0%}"
            f"{statistics.mean(alone):>7.0%}{statistics.mean(voices):>10.0%}{repeats:>9}"
        )


def show(circle: Circle) -> None:
    print(f"\n{circle.theme.title}")
    for line in circle.lines:
        why = f"  [{line.move.strategy}]" if line.move else ""
        print(f"{circle.name_of(line.speaker) or 'Clara'}: {'(passes)' if line.passed else line.text}{why}")


def real_speech(path: Path, hearing: HearingModel) -> None:
    texts = [json.loads(line)["text"] for line in path.read_text(encoding="utf-8").splitlines()]
    phrases: set[str] = set()
    faults, seconds = 0, []
    for text in texts:
        script = read_script({"residents": ["Ann", "Ben"], "turns": [{"text": text}]}, START)
        circle = played(script, Situation(START), hearing)
        started = time.perf_counter()
        move = decide(circle, FacilitatorRequest(speak=True))
        seconds.append(time.perf_counter() - started)
        faults += bool(Checker(circle).fault(move.text, move.strategy, ("A call has been recorded for the staff.",)))
        phrases.update(hook.phrase for line in circle.turns if line.assessment for hook in line.assessment.hooks)
    print(f"{len(texts)} turns, {faults} lines refused, median {statistics.median(seconds) * 1000:.0f} ms to decide")
    print(f"{len(phrases)} phrases to read over: {'; '.join(sorted(phrases))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--circles", type=int, default=20, help="for each mix of residents")
    parser.add_argument("--answering", type=float, default=1.0, help="multiplies the chance of answering")
    parser.add_argument("--transcripts", type=int, default=0)
    parser.add_argument("--speech", type=Path)
    options, hearing = parser.parse_args(), OnnxHearing()
    if options.speech:
        real_speech(options.speech, hearing)
    elif options.transcripts:
        for seed in range(options.transcripts):
            show(moderated(seats_for(MIXES[seed % len(MIXES)]), random.Random(seed), hearing, minutes=10))
    else:
        compare(options.circles, options.answering, hearing)


if __name__ == "__main__":
    main()
