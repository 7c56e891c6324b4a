"""Claims to findings. Pure: no SDK, database or terminal."""

from cotscope.diagnosis.analyse import diagnose_trace
from cotscope.finding import Diagnosis, TruthStep
from cotscope.trace import Trace

__all__ = ["diagnose_trace", "truth_steps"]


def truth_steps(trace: Trace, diagnosis: Diagnosis) -> tuple[TruthStep, ...]:
    return ()
