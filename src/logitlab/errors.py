"""The two ways in which a command stops. A student's mistake is neither: it is a mark."""


class UsageError(Exception):
    """The call was wrong. The message is one line that names the cause; the exit code is 2."""


class KitFault(Exception):
    """The kit or the course is at fault, so no mark may be given. The exit code is 3."""
