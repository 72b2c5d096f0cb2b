"""Certificates are always verified."""

import ssl

from mailday.core.accounts import SignInError


def context(ca_file: str = "") -> ssl.SSLContext:
    """It trusts that file alone or, with none, what the system trusts."""
    if not ca_file:
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=ca_file)
    except (OSError, ssl.SSLError):
        raise SignInError(f"Cannot read certificates from {ca_file}", "Give --ca-file a PEM file") from None


def untrusted(host: str, why: str) -> SignInError:
    remedy = "If it is your own server or Proton Bridge, name its certificate with --ca-file; else do not go on"
    return SignInError(f"The certificate of {host} is not trusted ({why.rstrip('.')})", remedy)
