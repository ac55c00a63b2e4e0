from typing import Any

from django.core.management import CommandError, CommandParser

from caregivers.assistant.ask.actions import AskResult, ask
from caregivers.assistant.library.core.answering import BadQuestion
from caregivers.assistant.library.core.answers import Answer
from caregivers.assistant.library.core.classifier import Classification
from caregivers.assistant.library.core.passages import Passage
from companion.management.base import HomeCommand, numbered_lines, resident_named


class Command(HomeCommand):
    help = "Answer a question from the library or a resident's records, with citations, or say why not."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("question", nargs="*")
        parser.add_argument("--file", help='one question a line; "-" reads standard input')
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--resident", metavar="RECORD_ID", help="answer from this resident's records")

    def handle(self, *args: Any, **options: Any) -> None:
        typed = " ".join(options["question"])
        if bool(typed.strip()) == bool(options["file"]):
            raise CommandError('Give either a question or --file, as in: clara ask "How can we prevent falls?"')
        file = "-" if typed == "-" else options["file"]
        resident = resident_named(options["resident"]) if options["resident"] else None
        faults = []
        for number, question in numbered_lines(file) if file else [(1, typed)]:
            try:
                # A file is more often a test of the library than a list of what staff lack.
                reply = ask(question=question, reader=None, resident=resident, listed=not file)
            except BadQuestion as fault:
                if not file:
                    raise CommandError(str(fault)) from fault
                # Still one answer a line, so that a program can pair them with its questions.
                faults.append(f"Line {number}: {fault}")
                reply = AskResult(
                    Answer(question, Classification("unknown", 0), reason="bad_question", message=str(fault))
                )
            heading = f"> {question[:200]}\n" if file else ""
            self.emit(
                reply.as_json() if options["json"] else heading + _describe(reply.answer) + "\n" * (1 + bool(file))
            )
        if faults:
            raise CommandError(" ".join(faults[:10]))


def _describe(answer: Answer) -> str:
    lines = [answer.text, ""]
    sources = dict.fromkeys(_source(citation.passage) for citation in answer.citations)
    lines += [f"[{number}] {source}" for number, source in enumerate(sources, 1)]
    if answer.answered:
        score = answer.groundedness
        lines.append(
            f"Confidence: {answer.confidence} ({score.score:.2f}). Coverage {score.coverage:.2f}, "
            f"relevance {score.relevance:.2f}, accuracy {score.accuracy:.2f}, verification {score.verification:.2f}."
        )
    return "\n".join([*lines, *(f"- {suggestion}" for suggestion in answer.suggestions)]).rstrip()


def _source(cited: Passage) -> str:
    place = [cited.title, cited.heading, cited.page and f"page {cited.page}", cited.date]
    return f"{cited.document}: {'; '.join(str(part) for part in place if part)}"
