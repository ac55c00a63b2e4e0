"""Small documents, made in memory."""

import zipfile
from io import BytesIO

import docx
import pypdf
from PIL import Image
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

FIRE = "The fire assembly point is the front car park."
WHERE = "Where is the fire assembly point?"


def policy(text=FIRE):
    return f"# Fire safety\n\nReviewed: June 2026\n\n## Assembly point\n\n{text}\n".encode()


def pdf(*pages, password=None):
    """Each page is a list of lines, and a line is its text or its size and text."""
    writer = pypdf.PdfWriter()
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    for lines in pages:
        page, stream = writer.add_blank_page(595, 842), DecodedStreamObject()
        sized = [line if isinstance(line, tuple) else (11, line) for line in lines]
        drawn = [f"BT /F1 {size} Tf 50 {800 - 24 * n} Td ({text}) Tj ET" for n, (size, text) in enumerate(sized)]
        stream.set_data("\n".join(drawn).encode())
        page.replace_contents(stream.flate_encode())
        page[NameObject("/Resources")][NameObject("/Font")] = DictionaryObject({NameObject("/F1"): font})
    if password:
        writer.encrypt(password)
    return saved(writer.write)


def scan():
    return saved(lambda file: Image.new("L", (60, 60)).save(file, "PDF"))


def word():
    document = docx.Document()
    document.add_heading("Fire safety", 0)
    document.add_paragraph("Reviewed: June 2026")
    document.add_heading("On the alarm", 1)
    document.add_paragraph("Close the doors.", "List Bullet")
    document.add_paragraph("Do not use the lift.", "List Bullet")
    document.add_paragraph().add_run("A hidden draft.").font.hidden = True
    document.add_page_break()
    document.add_heading("Assembly point", 1)
    document.add_paragraph(FIRE)
    rows = [["Zone", "Exit", "Warden"], ["Garden", "East door", "The nurse"]]
    for row, texts in zip(document.add_table(2, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return saved(document.save)


def swollen_word():
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("word/document.xml", b" " * 41 * 1024 * 1024)

    return saved(write)


def saved(write):
    write(file := BytesIO())
    return file.getvalue()
