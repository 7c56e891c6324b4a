"""Evidence fit to publish: pages, cards and charts."""
