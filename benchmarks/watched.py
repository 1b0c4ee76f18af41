"""Run a voxpop command, then print the encoder's share of its processor time, and its pace as it went."""

import sys
import time

from voxpop.cli.app import main
from voxpop.models.encoder import running
from voxpop.work.workers import Workers

inside, marks = [], []


def timed_read(encoder, stretches, read=running._Quantised.read):
    began, spent = time.thread_time(), 0.0
    for values in read(encoder, stretches):
        spent += time.thread_time() - began
        yield values
        began = time.thread_time()
    inside.append(spent)


def noting_report(pool, stage, done, total, report=Workers.report):
    if stage == "Labelling":
        marks.append((done / max(total, 1), time.perf_counter()))
    report(pool, stage, done, total)


def pace(low, high):
    (first, began), *_, (last, ended) = (mark for mark in marks if low <= mark[0] <= high)
    return (last - first) / (ended - began)


running._Quantised.read, Workers.report = timed_read, noting_report
try:
    main()
finally:
    print(f"  in the encoder: {sum(inside) / time.process_time():.1%} of processor time", file=sys.stderr)
    print(f"  pace in the last fifth: {pace(0.8, 1) / pace(0, 0.2):.2f} of that in the first", file=sys.stderr)
