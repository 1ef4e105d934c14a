"""The name under which the manual offers `write_report`."""

from debench.book.own_report import write_report

__all__ = ["write_report"]
