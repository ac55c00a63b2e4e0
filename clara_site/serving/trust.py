"""/trust/: how to make a device trust Clara's own certificate. The plain address shows nothing else."""

from urllib.parse import urlsplit

from csp.decorators import csp_update
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from caregivers.portal.qr_codes import qr_code
from clara_site.serving import addresses, own_certificates
from clara_site.serving.authority import Authority


@login_not_required
@require_safe
# The page asks the HTTPS address, to find out whether this device trusts it yet.
@csp_update({"connect-src": ["'self'", "https:"]})
def trust_page(request: HttpRequest) -> HttpResponse:
    authority, secure = _authority_and_address(request)
    address = addresses.trust_page_of(secure)
    pairs = authority.fingerprint.split(":")
    context = {
        "authority_name": authority.name,
        "fingerprint_rows": [":".join(pairs[first : first + 8]) for first in range(0, len(pairs), 8)],
        "address": address,
        "qr": qr_code(address),
        # Someone at the server itself has come for the QR code, and is not to be led away from it.
        "leads_on": not request.is_secure() and not _is_at_the_server(request),
    }
    return render(request, "clara_site/trust.html", context)


@login_not_required
@require_safe
def authority_file(request: HttpRequest) -> HttpResponse:
    """Safari offers to install a file of this type, and other browsers save it."""
    headers = {"Content-Disposition": 'attachment; filename="clara.crt"'}
    return HttpResponse(_authority_and_address(request)[0].public_pem, "application/x-x509-ca-cert", headers=headers)


def trust_address(request: HttpRequest) -> dict[str, str]:
    """A context processor, for pages that send a new device to Clara."""
    return (
        {"trust_address": addresses.trust_page_of(settings.CLARA_LINK_BASE)} if settings.CLARA_OWN_CERTIFICATE else {}
    )


def _authority_and_address(request: HttpRequest) -> tuple[Authority, str]:
    """The authority that this device will meet, and the HTTPS address at which it will."""
    if not settings.CLARA_OWN_CERTIFICATE:
        raise Http404
    if _is_at_the_server(request):
        secure = settings.CLARA_LINK_BASE
        host = addresses.canonical(urlsplit(secure).hostname or "")
    else:
        secure = addresses.https_form(f"{request.scheme}://{request.get_host()}")
        host = addresses.host_asked_for(urlsplit(secure).hostname, request.scope["server"][0])  # type: ignore[attr-defined]
    return own_certificates.authority_for(host), secure


def _is_at_the_server(request: HttpRequest) -> bool:
    return addresses.canonical(urlsplit(f"//{request.get_host()}").hostname or "") in ("localhost", "127.0.0.1", "::1")
