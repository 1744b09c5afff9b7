"""The one exception that bad input raises."""

from mlcore.text import Translator


class DataError(ValueError):
    """Bad input. `code` names the cause and is the catalogue key `error.<code>`."""

    def __init__(self, code: str, /, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self.details = details

    def message(self, t: Translator) -> str:
        """Plain text. It may quote the user's cells, so escape it before any markup."""
        place = t("place.line" if "line" in self.details else "place.row", **self.details)
        return t(f"error.{self.code}", **{"place": place, **self.details})

    def __str__(self) -> str:
        return self.message(Translator())


class FormulaError(DataError):
    """A mistake in a formula, which lies in `text[start:end]`."""

    def __init__(self, code: str, start: int, end: int, /, **details: object) -> None:
        super().__init__(code, start=start, end=end, position=start + 1, **details)
        self.start, self.end = start, end
