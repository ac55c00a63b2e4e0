"""The `clara` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import Error as DatabaseError


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "clara_site.settings"
    arguments = ["clara", *sys.argv[1:]]
    try:
        if arguments[1:] in ([], ["-h"], ["--help"], ["help"]):
            print(overview())
        else:
            execute_from_command_line(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader left, as `head` does. Python would otherwise complain again while exiting.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (ImproperlyConfigured, DatabaseError, OSError) as error:
        if "--traceback" in arguments:
            raise
        sys.exit(f"clara: {error}")


def overview() -> str:
    """Clara's own commands, which Django's listing would bury among its own."""
    import django
    from django.core.management import get_commands, load_command_class

    django.setup()
    ours = ("clara_site", "companion", "caregivers", "moderator")
    rows = [
        f"  {name:<18}{load_command_class(app, name).help}"
        for name, app in sorted(get_commands().items())
        if app.startswith(ours) and name != "runserver"
    ]
    return "\n".join(["usage: clara COMMAND [options]", "", *rows, "", "`clara COMMAND --help` lists the options."])
