"""The name under which the manual offers `write_report`."""

from debench.book.own_report import rebuild_report, write_report

__all__ = ["rebuild_report", "write_report"]
