"""The library: care staff read it, and managers change it."""

from collections.abc import Iterable

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from caregivers.assistant.library.actions import queue_upload, remove_document, withdraw_upload
from caregivers.assistant.library.forms import DocumentUploadForm
from caregivers.assistant.library.queries import ready_documents, uploads
from caregivers.assistant.models.library import Document, Passage
from caregivers.portal.guards import StaffRequest, for_care_staff, for_managers

# Some text, and whether it is highlighted.
Piece = tuple[str, bool]

DOCUMENTS_A_PAGE = 50
PASSAGES_A_PAGE = 60


def marked(text: str, spans: Iterable[tuple[int, int]]) -> list[Piece]:
    pieces, place = [], 0
    for start, end in sorted(spans):
        start, end = max(start, place), max(start, end, place)
        pieces += [(text[place:start], False), (text[start:end], True)]
        place = end
    return [piece for piece in [*pieces, (text[place:], False)] if piece[0]]


@for_care_staff
@require_http_methods(["GET", "HEAD", "POST"])
def library(request: StaffRequest) -> HttpResponse:
    form = DocumentUploadForm()
    if request.method == "POST":
        if not request.user.is_manager:
            raise PermissionDenied
        form = DocumentUploadForm(request.POST, request.FILES)
        if form.is_valid():
            for file in form.cleaned_data["documents"]:
                queue_upload(file=file, actor=request.user)
            return redirect("library")
    pending = list(uploads()) if request.user.is_manager else []
    context = {
        "tab": "library",
        "form": form,
        "uploads": pending,
        "busy": any(upload.state in Document.UNFINISHED for upload in pending),
        "page_obj": Paginator(ready_documents(), DOCUMENTS_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "assistant/library.html", context)


@for_care_staff
@require_safe
def document(request: StaffRequest, pk: int) -> HttpResponse:
    return _read(request, get_object_or_404(ready_documents(), pk=pk), request.GET.get("page"))


@for_care_staff
@require_safe
def passage(request: StaffRequest, pk: int) -> HttpResponse:
    """The document, open at a passage, with the quote highlighted."""
    cited = Passage.objects.filter(document__in=ready_documents(), pk=pk).select_related("document").first()
    if cited is None:
        messages.warning(request, "That document has since been replaced or removed. Ask your question again.")
        return redirect("library")
    return _read(request, cited.document, request.GET.get("page") or cited.position // PASSAGES_A_PAGE + 1, cited)


@for_managers
@require_http_methods(["GET", "HEAD", "POST"])
def remove(request: StaffRequest, pk: int) -> HttpResponse:
    found = get_object_or_404(ready_documents(), pk=pk)
    if request.method != "POST":
        return render(request, "assistant/remove.html", {"document": found, "tab": "library"})
    remove_document(name=found.name, actor=request.user)
    messages.success(request, f"{found.name} was removed, and no answer will use it.")
    return redirect("library")


@for_managers
@require_POST
def withdraw(request: StaffRequest, pk: int) -> HttpResponse:
    if upload := uploads().filter(pk=pk).first():
        withdraw_upload(document=upload, actor=request.user)
    return redirect("library")


def _read(request: StaffRequest, found: Document, page: int | str | None, cited: Passage | None = None) -> HttpResponse:
    rows = Paginator(found.passages.defer("vector"), PASSAGES_A_PAGE).get_page(page)
    try:
        span = int(request.GET["start"]), int(request.GET["end"])
    except (KeyError, ValueError):
        span = 0, len(cited.text) if cited else 0
    shown = [(row, row == cited, marked(row.text, [span] if row == cited else [])) for row in rows]
    context = {"tab": "library", "document": found, "page_obj": rows, "passages": shown}
    return render(request, "assistant/document.html", context)
