from tests.caregivers.screening.conftest import nurse, resident

__all__ = ["nurse", "resident"]
