"""Standard output and error, set up so that a closed pipe does not stop the command."""

import errno
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

_CLOSED_PIPE = errno.EPIPE, errno.ECONNRESET, errno.EINVAL  # Windows gives the last


class _PipeTolerantFile(io.FileIO):
    """Discards what cannot be written because the reader has gone."""

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # A failure of standard error cannot be reported anywhere.
            if error.errno not in _CLOSED_PIPE and self.fileno() != 2:
                raise
            return memoryview(data).nbytes


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the caller
            stream = io.TextIOWrapper(io.FileIO(os.devnull, "w"), "utf-8")
        elif stream is getattr(sys, f"__{name}__") and not stream.isatty():
            stream = io.TextIOWrapper(
                io.BufferedWriter(_PipeTolerantFile(stream.fileno(), "w", closefd=False)),
                stream.encoding,
                line_buffering=stream.line_buffering or stream.write_through,
            )
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
        setattr(sys, name, stream)
