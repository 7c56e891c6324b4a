"""Claims to findings. Pure: no SDK, database or terminal."""

from cotscope.finding import Diagnosis, TruthStep
from cotscope.trace import Trace


def diagnose_trace(trace: Trace) -> Diagnosis:
    return Diagnosis("unknown", expected=trace.expected)


def truth_steps(trace: Trace, diagnosis: Diagnosis) -> tuple[TruthStep, ...]:
    return ()
