"""Claims to findings. Pure: no SDK, database or terminal."""

from cotscope.diagnosis.analyse import diagnose_trace
from cotscope.diagnosis.truth import truth_steps

__all__ = ["diagnose_trace", "truth_steps"]
