"""From a request to a result."""

from skillcheck.engine.session import Session, run

__all__ = ["Session", "run"]
