"""Byte counts as people read them."""

_UNITS = ("B", "kB", "MB", "GB", "TB", "PB")


def format_bytes(count: int) -> str:
    """In powers of 1,000, so that a limit written as `10GB` reads back as `10 GB`."""
    size = float(count)
    for unit in _UNITS:
        if size < 999.5 or unit == _UNITS[-1]:
            break
        size /= 1000
    return f"{size:.{1 if size < 99.95 else 0}f}".removesuffix(".0") + f" {unit}"
