"""Outside channels, through Apprise. It is imported late because it loads every service that it knows."""

SEND_SECONDS = 15


def understands(address: str) -> bool:
    import apprise

    return bool(apprise.Apprise().add(address))


def send(address: str, title: str, body: str) -> bool:
    import apprise

    services = apprise.Apprise()
    services.add(address)
    return bool(
        services.notify(
            title=title,
            body=body,
            notify_type=apprise.NotifyType.WARNING,
            body_format=apprise.NotifyFormat.TEXT,
            timeout=SEND_SECONDS,
        )
    )
