c = get_config()
c.CourseDirectory.course_id = "released"

# Grade the assignments that `logitlab nbgrader` added in logitlab's sandbox. Others are not affected.
try:
    import logitlab.nbgrader.hooks
except ImportError as error:
    import warnings

    warnings.warn(f"logitlab's assignments cannot be graded: {error}")
else:
    logitlab.nbgrader.hooks.install()
