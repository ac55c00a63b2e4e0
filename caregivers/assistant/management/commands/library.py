import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.template.defaultfilters import pluralize

from caregivers.assistant.library.actions import add_document, library_name, remove_document
from caregivers.assistant.library.documents.formats import check_outside
from caregivers.assistant.library.documents.reading import MOST_BYTES, UnreadableDocument
from caregivers.assistant.library.indexing import Report, Superseded
from caregivers.assistant.library.jobs import supply_vectors
from caregivers.assistant.library.queries import ready_documents
from caregivers.assistant.models.library import Document
from caregivers.audit import CONSOLE
from companion.management.base import HomeCommand
from companion.runtime import configured

_SECONDS_BETWEEN_LINES = 2
# What Word, Windows and a Mac leave in a folder.
_LITTER = (".", "~$", "Thumbs.db", "desktop.ini", "__MACOSX")


class Command(HomeCommand):
    help = "Add, list or remove the documents that answers are drawn from."

    def add_arguments(self, parser: CommandParser) -> None:
        verbs = parser.add_subparsers(dest="verb", required=True)
        add = verbs.add_parser("add", help="add files, or every file in a folder; the same name replaces")
        add.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        listing = verbs.add_parser("list", help="list the documents")
        remove = verbs.add_parser("remove", help="remove a document from every answer")
        remove.add_argument("name", metavar="NAME", help="its file name, as `list` shows it")
        for verb in (add, listing, remove):
            verb.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        self.json = options["json"]
        if options["verb"] == "add":
            self.add(options["paths"])
        elif options["verb"] == "list":
            self.show()
        elif remove_document(name=(name := Path(options["name"]).name), actor=CONSOLE):
            self.emit({"document": name, "removed": True} if self.json else f"Removed {name}.")
        else:
            raise CommandError(f"The library has no document named {name!r}. See `clara library list`.")

    def add(self, paths: list[Path]) -> None:
        files = list({file.absolute(): file for path in paths for file in _files(path)}.values())
        taken: dict[str, Path] = {}
        refused = []
        for number, file in enumerate(files, 1):
            name, place = library_name(file.name or str(file)), f"[{number}/{len(files)}]"
            try:
                if name in taken:
                    raise UnreadableDocument(f"{taken[name]} has the same name. Rename one of them")
                report = self.reporter(f"{place} {name}")
                document = add_document(name=name, content=_read(file), actor=CONSOLE, report=report)
            except (UnreadableDocument, Superseded) as refusal:
                cause = str(refusal) or "it was removed or replaced while it was being read"
                refused.append(name)
                self.stderr.write(f"{place} {file} was refused: {cause}.")
                if self.json:
                    self.emit({"document": name, "refused": cause})
            else:
                taken[name] = file
                self.emit(_as_json(document) if self.json else f"{place} Added {_describe(document)}")
        supply_vectors()
        if taken and configured.embedder() is None:
            self.stderr.write("The embedding model is missing, so search is by keyword until `clara setup` fetches it.")
        if refused:
            raise CommandError(f"{len(taken)} added, {len(refused)} refused: {', '.join(refused)}")

    def show(self) -> None:
        documents = ready_documents()
        for document in documents:
            self.emit(_as_json(document) if self.json else _describe(document))
        if not documents and not self.json:
            self.emit("The library is empty. Fill it with `clara library add PATH`.")

    def reporter(self, place: str) -> Report:
        shown_at = time.monotonic()

        def report(stage: str, done: int, total: int) -> None:
            nonlocal shown_at
            if done < total and time.monotonic() - shown_at > _SECONDS_BETWEEN_LINES:
                shown_at = time.monotonic()
                unit = "page" if stage == Document.State.READING else "passage"
                (self.stderr.write if self.json else self.emit)(f"{place}: {stage} {unit} {done:,} of {total:,}")

        return report


def _files(path: Path) -> Iterator[Path]:
    """A path with nothing to add comes back as itself, to be refused by name."""
    inside = sorted(path.rglob("*")) if os.path.isdir(path) else []
    kept = [file for file in inside if not any(part.startswith(_LITTER) for part in file.relative_to(path).parts)]
    yield from [file for file in kept if not os.path.isdir(file)] or [path]


def _read(file: Path) -> bytes:
    try:
        size = file.stat().st_size
        if not file.is_file():
            raise UnreadableDocument(
                "the folder has no files that can be read" if file.is_dir() else "it is not a file"
            )
        check_outside(file.name, size)
        with file.open("rb") as stream:
            return stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise UnreadableDocument(f"it cannot be read: {error.strerror}") from error


def _as_json(document: Document) -> dict[str, Any]:
    described = {name: getattr(document, name) for name in ("title", "date", "pages", "notice")}
    return {"document": document.name, **described, "passages": document.total}


def _describe(document: Document) -> str:
    pages = f"{document.pages:,} page{pluralize(document.pages)}" if document.pages else ""
    facts = [document.date, pages, f"{document.total:,} passage{pluralize(document.total)}"]
    return f"{document.name}: {document.title} ({'; '.join(filter(None, facts))}) {document.notice}".rstrip()
