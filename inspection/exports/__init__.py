"""What leaves as a file: tables, GIS layers, drawings, labels and reports."""
