"""Turns of small constructed conversations with tools."""

from cotscope.trace import Message
from tests.support.replies import called

MISSING = "Error: not found"


def user(text):
    return Message("user", text)


def lookup(result):
    return called({}, result, "lookup")


def sends(result=MISSING, name="fetch", **arguments):
    return called(arguments, result, name)


def found(diagnosis):
    return [(each.kind, each.written, each.correct) for each in diagnosis.findings]
