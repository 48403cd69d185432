"""What a clerk opens: a workbook, CSV, a report page or JSON Lines."""
