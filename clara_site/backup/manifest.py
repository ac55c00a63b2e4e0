"""An archive's description of itself."""

import re
from importlib.metadata import version

from pydantic import AwareDatetime, BaseModel, NonNegativeInt

from clara_site.backup.layout import UPLOADS

# Raise it when an older release could no longer read the archive, and go on reading every earlier format.
FORMAT = 1
RELEASE = version("clara")


class Member(BaseModel):
    size: NonNegativeInt
    sha256: str


class Origin(BaseModel):
    """The part that every format has."""

    format: int
    release: str

    @property
    def is_newer(self) -> bool:
        return self.format > FORMAT or _numbers(self.release) > _numbers(RELEASE)


class Manifest(Origin):
    made_at: AwareDatetime
    # By table.
    rows: dict[str, NonNegativeInt]
    members: dict[str, Member]

    @property
    def summary(self) -> str:
        uploads = sum(name.startswith(UPLOADS) for name in self.members)
        return f"{sum(self.rows.values()):,} rows and {uploads:,} upload{'' if uploads == 1 else 's'}"


def _numbers(release: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", release)[:3]]
