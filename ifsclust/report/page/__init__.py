"""A grouping as one HTML page that needs nothing but a browser."""

from ifsclust.report.page.document import PAGE_SUFFIXES, write_report

__all__ = ["PAGE_SUFFIXES", "write_report"]
