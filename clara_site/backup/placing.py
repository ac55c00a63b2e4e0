"""Moving an archive's files into the home, in a way that can be undone."""

import shutil
from contextlib import suppress
from pathlib import Path

from clara_site.backup import disk, layout, uploads


class Placing:
    def __init__(self, folder: Path, members: set[str]) -> None:
        self.folder, self.members = folder, members - {layout.DATABASE}
        # Each place, with a copy of what was there.
        self.placed: list[tuple[Path, Path | None]] = []

    def move_in(self) -> None:
        for number, member in enumerate(sorted(self.members)):
            place = layout.place_of(member)
            place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            earlier = Path(shutil.copy2(place, self.folder / f"earlier-{number}")) if place.exists() else None
            self.placed.append((place, earlier))
            shutil.move(self.folder / member, place)
        for parent in {parent for place, _ in self.placed for parent in place.parents[:3]}:
            disk.sync_folder(parent)

    def undo(self) -> None:
        for place, earlier in self.placed:
            with suppress(OSError):
                if earlier:
                    shutil.move(earlier, place)
                else:
                    place.unlink()

    def remove_others(self) -> None:
        """What the empty home had, or a killed restore of another archive left. No row names it any more."""
        for member in (uploads.on_disk() | {layout.DEMO_PASSWORDS}) - self.members:
            with suppress(OSError):
                layout.place_of(member).unlink()
