"""runs.db: its schema, and traces into and out of it."""

from cotscope.store.connection import StoreError
from cotscope.store.filter import FROM_TRACES, Filter
from cotscope.store.records import Annotation, Dispute, Row, Run
from cotscope.store.store import Order, Store, open_store

__all__ = [
    "FROM_TRACES",
    "Annotation",
    "Dispute",
    "Filter",
    "Order",
    "Row",
    "Run",
    "Store",
    "StoreError",
    "open_store",
]
