"""Calls in, values out.

The grader's side is `host` (the warm interpreter and the proof), `session` (one student's process) and
`watchdog`. The other side is `server` (forks), `linux` and `macos` (confinement), `guest` (answers requests),
`warming`, `quick_fits`, `loader` and `shortcuts`. They share `protocol`. The other side never imports a course, a
grader or a result.
"""
