"""A survey's PDF report. The chapters make blocks of text and drawings, and report.typ sets them."""
