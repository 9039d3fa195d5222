"""Each column's role and missing codes, as the import view shows them, and the settings that they stand for."""

from enum import StrEnum

from softmode.analysis.dataset.roles import assign
from softmode.analysis.fields import Changes
from softmode.analysis.messages import InputError
from softmode.analysis.names import find_name, matching
from softmode.analysis.reading.table import Table
from softmode.analysis.settings import Settings
from softmode.analysis.settings.preparation import code_text

NO_CODES = "none"


class Role(StrEnum):
    TARGET = "target"
    FEATURE = "feature"
    CATEGORY = "category"
    CLUSTER = "cluster"
    ROW_WEIGHT = "row weight"
    LABEL = "label"
    UNUSED = "unused"


_HELD_BY_ONE = (Role.TARGET, Role.CLUSTER, Role.ROW_WEIGHT)


class ColumnRoles:
    """Codes are kept as they were typed: numbers with spaces between them."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self._table = table
        try:
            self._guessed = _roles(table, settings)
        except InputError:  # no target can be guessed, or the settings are of another table
            self._guessed = _roles(table, Settings(no_target=True))
        self._settings = settings
        self.roles = dict(self._guessed)
        self.codes_of: dict[str, str] = {}
        shared = []
        for code in settings.missing_codes or ():
            if not isinstance(code, tuple):
                shared.append(code_text(code))
            elif name := find_name(code[0], list(table.columns)):
                self.codes_of[name] = f"{self.codes_of.get(name, '')} {code_text(code[1])}".strip()
        self.shared_codes = NO_CODES if settings.missing_codes == () else " ".join(shared)

    def give(self, role: Role, names: list[str]) -> None:
        if role in _HELD_BY_ONE:
            names = names[:1]
            self.roles |= dict.fromkeys(self._having(role), Role.UNUSED)
        self.roles |= dict.fromkeys(names, role)

    def settings(self) -> Settings:
        """Raises `InputError` if a code is no number."""
        changes: Changes = {
            Settings.target: self._holder(Role.TARGET),
            Settings.no_target: self._holder(Role.TARGET) is None,
            Settings.missing_codes: self._codes(),
        }
        if self.roles != self._guessed:  # else the features stay as they were chosen, or are guessed
            changes = {
                **changes,
                Settings.features: self._having(Role.FEATURE, Role.CATEGORY),
                Settings.exclude: (),
                Settings.categories: list(filter(self._table.is_numeric, self._having(Role.CATEGORY))),
                Settings.labels: self._having(Role.LABEL),
                Settings.cluster: self._holder(Role.CLUSTER),
                Settings.row_weight: self._holder(Role.ROW_WEIGHT),
            }
        return self._settings.edited(changes)

    def _codes(self) -> list[str | tuple[str, str]] | None:
        own = [(name, code) for name, text in self.codes_of.items() for code in _words(text)]
        if self.shared_codes.strip().lower() == NO_CODES:
            return [*own]
        return [*_words(self.shared_codes), *own] or None

    def _having(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles]

    def _holder(self, role: Role) -> str | None:
        return next(iter(self._having(role)), None)


def _words(text: str) -> list[str]:
    """Commas and semicolons may follow a code; within one, a comma is the decimal mark."""
    words = [word.strip(",;") for word in text.split()]
    return [word.replace(",", ".") for word in words if word]


def _roles(table: Table, settings: Settings) -> dict[str, Role]:
    names = list(table.columns)
    assigned = assign(table, settings)
    labels = {*table.labels, *matching(settings.labels, names)}
    categories = set(matching(settings.categories, names))
    features = set(assigned.features)
    special = {
        assigned.target: Role.TARGET,
        settings.cluster: Role.CLUSTER,
        settings.row_weight: Role.ROW_WEIGHT,
    }

    def role_of(name: str) -> Role:
        if name in special:
            return special[name]
        if name in features:
            return Role.FEATURE if table.is_numeric(name) and name not in categories else Role.CATEGORY
        return Role.LABEL if name in labels or not table.is_numeric(name) else Role.UNUSED

    return {name: role_of(name) for name in names}
