"""Confined processes for `portable.marking`.

The grader's side is `host` (the warm interpreter and the proof), `environment` (whose Python runs) and `metering`.
The other side is `server` (forks), `linux` and `macos` (confinement), `guest` and `warming`. They share `policy`.
The other side runs in the students' environment, so it keeps to Python 3.10, and never imports a course or a result.
"""
