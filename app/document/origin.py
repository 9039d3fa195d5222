"""The files that the open project came from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from softmode.analysis.pipeline.project import Project


@dataclass(frozen=True)
class Origin:
    project_file: Path | None = None
    stamp: str | None = None  # of the project file, as this window last read or wrote it
    data_files: tuple[Path, ...] = ()  # no export may replace these

    def title(self, project: Project) -> str:
        return self.project_file.name if self.project_file else project.table.name

    def to_json(self) -> dict[str, object]:
        return {
            "project_file": str(self.project_file.absolute()) if self.project_file else None,
            "stamp": self.stamp,
            "data_files": [str(path.absolute()) for path in self.data_files],
        }

    @staticmethod
    def from_json(stored: dict[str, Any]) -> Origin:
        project_file = Path(stored["project_file"]) if stored["project_file"] else None
        return Origin(project_file, stored["stamp"], tuple(map(Path, stored["data_files"])))
