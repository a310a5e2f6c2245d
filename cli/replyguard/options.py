"""Options that several commands share."""

import click

host = click.option("--host", default="127.0.0.1", help="Address to listen on.")
port = click.option("--port", default=8740, type=click.IntRange(0, 65535), help="Port to listen on.")
