from logitlab.authoring import Finding
from logitlab.checking.compare import Level, best_match


def remembers(call, sheet, outcomes):
    case = sheet.checks[0].cases[0]
    levels = {best_match(each, case.accepted, sheet.tolerance).level for each in [outcomes[0][0], *call([case.args])]}
    changes = Level.RIGHT in levels and len(levels) > 1
    return [Finding("remembers", "square was called twice with one x:\n  the results differ")] if changes else []
