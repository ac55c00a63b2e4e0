"""A certificate authority that can vouch for one machine's names and addresses, and for nothing else."""

import ipaddress
import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self, cast

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

# Fixed dates, so that an authority made while the clock was wrong need not be installed on every tablet again.
AUTHORITY_VALID = datetime(2020, 1, 1, tzinfo=UTC), datetime(2100, 1, 1, tzinfo=UTC)
# Apple's devices refuse a server's certificate that lasts over 825 days, whoever signed it.
CERTIFICATE_LIFE = timedelta(days=397)
RENEW_WITH = timedelta(days=120)
# A tablet's clock may be behind the server's.
BACKDATED_BY = timedelta(days=7)

_FOR_SERVERS = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH])
_KEY_AND_CERTIFICATE = re.compile(rb"-----BEGIN PRIVATE KEY-----.*?-----END CERTIFICATE-----", re.DOTALL)


@dataclass(frozen=True)
class Authority:
    key: ec.EllipticCurvePrivateKey
    certificate: x509.Certificate

    @classmethod
    def create(cls, hosts: Iterable[str]) -> Self:
        key = ec.generate_private_key(ec.SECP256R1())
        # Devices tell authorities apart by name, and a member of staff may work in two homes.
        name = _named(f"Clara {secrets.token_hex(3).upper()}")
        certificate = (
            _draft(name, key, *AUTHORITY_VALID)
            .issuer_name(name)
            .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
            .add_extension(_key_usage(signs_certificates=True), critical=True)
            .add_extension(_constraints(hosts), critical=True)
            .sign(key, hashes.SHA256())
        )
        return cls(key, certificate)

    @classmethod
    def read_all(cls, pem: bytes) -> list[Self]:
        return [
            cls(
                cast(ec.EllipticCurvePrivateKey, serialization.load_pem_private_key(pair, None)),
                x509.load_pem_x509_certificate(pair),
            )
            for pair in _KEY_AND_CERTIFICATE.findall(pem)
        ]

    @property
    def name(self) -> str:
        return str(self.certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)[0].value)

    @property
    def hosts(self) -> list[str]:
        constraints = self.certificate.extensions.get_extension_for_class(x509.NameConstraints).value
        return [str(permitted.value).partition("/")[0] for permitted in constraints.permitted_subtrees or []]

    @property
    def fingerprint(self) -> str:
        return self.certificate.fingerprint(hashes.SHA256()).hex(":").upper()

    @property
    def public_pem(self) -> bytes:
        return self.certificate.public_bytes(serialization.Encoding.PEM)

    @property
    def private_pem(self) -> bytes:
        return _with_key(self.certificate, self.key)

    def issue(self, now: datetime) -> bytes:
        """A server's key and certificate, as PEM, for every host that this authority may vouch for."""
        key, start = ec.generate_private_key(ec.SECP256R1()), now - BACKDATED_BY
        names = [x509.IPAddress(ipaddress.ip_address(h)) if is_address(h) else x509.DNSName(h) for h in self.hosts]
        certificate = (
            _draft(_named("Clara server"), key, start, start + CERTIFICATE_LIFE)
            .issuer_name(self.certificate.subject)
            .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
            .add_extension(_key_usage(signs_certificates=False), critical=True)
            .add_extension(x509.SubjectAlternativeName(names), critical=False)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(self.key.public_key()), critical=False)
            .sign(self.key, hashes.SHA256())
        )
        return _with_key(certificate, key)


def needs_renewal(pem: bytes, now: datetime) -> bool:
    """True also of a damaged certificate, and of one made while the clock was ahead."""
    try:
        certificate = x509.load_pem_x509_certificate(pem)
    except ValueError:
        return True
    return not certificate.not_valid_before_utc <= now < certificate.not_valid_after_utc - RENEW_WITH


def is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _constraints(hosts: Iterable[str]) -> x509.NameConstraints:
    # With no name, or no address, every one of that kind would be permitted.
    hosts = sorted({"localhost", "127.0.0.1", *hosts})
    permitted = [x509.IPAddress(ipaddress.ip_network(h)) if is_address(h) else x509.DNSName(h) for h in hosts]
    # A permitted name includes all beneath it, and a machine may be called "care", which is also a top-level domain.
    excluded = [x509.DNSName(f".{host}") for host in hosts if host.isalpha() and host != "localhost"]
    return x509.NameConstraints(permitted, excluded or None)


def _draft(name: x509.Name, key: ec.EllipticCurvePrivateKey, start: datetime, end: datetime) -> x509.CertificateBuilder:
    return (
        x509.CertificateBuilder()
        .subject_name(name)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(end)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(_FOR_SERVERS, critical=False)
    )


def _named(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _key_usage(*, signs_certificates: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=not signs_certificates,
        key_cert_sign=signs_certificates,
        crl_sign=signs_certificates,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )


def _with_key(certificate: x509.Certificate, key: ec.EllipticCurvePrivateKey) -> bytes:
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return private + certificate.public_bytes(pem)
