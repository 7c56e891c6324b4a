"""The stable names of findings."""

KINDS = {
    "miscopy": "A value changed while it was being copied.",
    "arithmetic": "A step's result does not follow from its own inputs.",
    "sign": "A step is right but for a sign that was lost or gained.",
    "carry": "A carry or borrow was dropped, invented or misapplied.",
    "omission": "A term, column or item was left out.",
    "assembly": "Right parts were joined into the wrong number.",
    "miscount": "A count does not match the things counted.",
    "tool-fault": "The tool returned a wrong result for the arguments it was given.",
    "invented-result": "The model reported a tool result that no tool returned.",
}
