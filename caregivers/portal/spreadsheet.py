"""Cells that a spreadsheet will not run."""


def as_text(cell: str) -> str:
    runs = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{cell}" if runs else cell
