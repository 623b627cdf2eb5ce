"""The side that runs a student's code: the one loader, and the process that serves it to `marking`."""
