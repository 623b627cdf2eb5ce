# Your decisions about these marks. logitlab never changes this file, so they survive every regrade.
# To use a part, remove the "# " before its lines. Then run `logitlab report` on this folder.
# Name a student by id, email or full name. Students see the reasons that you give for them.

## Exercises that count for no one.
# dropped: [EXERCISE]

## Exercises that were set, and count although few or none attempted them.
# counts anyway: [EXERCISE]

## Marks that you set. `exercise: total` sets the final mark, with no late penalty.
# overrides:
#   - student: ID
#     exercise: EXERCISE
#     score: 1.5
#     reason: Appeal upheld

## The mark of those on the roster who handed in nothing: blank (the default) or zero.
# no submission: zero

## Answers that fail only for want of a library, or of a version of one: ungraded (the default) or count.
# missing libraries: count

## The clocks on which the times below are read.
# time zone: Europe/London

## Only `penalty` is needed for Canvas, which tells who was late but not when.
# late:
#   due: 2027-03-12 23:59
#   grace: 15 minutes
#   penalty: 10%          # of the maximum; or like "2 points"
#   per: day              # or hour; leave it out to take the penalty once
#   at most: 50%

# extensions:
#   - student: ID
#     until: 2027-03-15 23:59
#     reason: Agreed in advance

## When work came in, where the platform does not tell or is wrong.
# handed in:
#   - student: ID
#     at: 2027-03-13 08:10
#     reason: Sent by email
