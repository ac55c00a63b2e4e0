from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse


def test_the_preview_points_out_accents_even_beyond_its_first_page(client, nurse):
    rows = [f"{number},Ann,Hale,{1850 + number}-01-01" for number in range(1, 102)]
    roster = "\n".join(["Id,First,Last,Born", *rows, "200,Bożena,Wałęsa,"]).encode("cp1250")

    page = client.post(reverse("import_roster"), {"file": SimpleUploadedFile("a.csv", roster)}, follow=True).text

    assert "Bo¿ena Wa³êsa" in page
    assert "If these letters are wrong" in page
