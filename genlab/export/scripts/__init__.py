"""What the lessons' scripts share. Each script prints the numbers that are on screen."""

from genlab.export.scripts.assembly import Script, assemble

__all__ = ["Script", "assemble"]
