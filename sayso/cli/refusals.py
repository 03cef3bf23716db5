import click

from common.errors import SaysoError

BAD_INPUT = 2


class Refusal(click.ClickException):
    exit_code = BAD_INPUT


class RefusingGroup(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        """Turn what the person can put right into a message and exit code 2."""
        try:
            return super().invoke(ctx)
        except SaysoError as error:
            raise Refusal(str(error)) from error
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has left.
        except OSError as error:
            raise Refusal(
                f"{error.filename}: {error.strerror}." if error.filename else str(error)
            ) from error
        except ModuleNotFoundError as error:
            raise Refusal(f"{error.name} is not installed: run `make install`.") from error
