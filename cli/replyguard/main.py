from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from replyguard import commands
from replyguard_detector.errors import ReplyguardError
from replyguard_server.storage_errors import storage_problem


class Commands(click.Group):
    """Finds the modules of replyguard.commands, and turns their failures into one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name.rstrip("_").replace("_", "-") for module in iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        modules = dict(zip(self.list_commands(ctx), iter_modules(commands.__path__), strict=True))
        if cmd_name not in modules:
            return None
        command: click.Command = import_module(f"{commands.__name__}.{modules[cmd_name].name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ReplyguardError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise  # click ends quietly when the reader, such as head, has gone.
        except OSError as error:
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from None
        except Exception as error:
            if problem := storage_problem(error):
                raise click.ClickException(problem) from None
            raise


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="replyguard")
def main() -> None:
    """Find and moderate abuse in YouTube comments. Try `replyguard demo` first."""
