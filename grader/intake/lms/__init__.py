"""One file for each LMS, with its exports and its gradebook, and the table of them."""

from grader.intake.lms.blackboard import Blackboard
from grader.intake.lms.brightspace import Brightspace
from grader.intake.lms.canvas import Canvas
from grader.intake.lms.gradescope import Gradescope
from grader.intake.lms.lms import Lms
from grader.intake.lms.moodle import Moodle

# In the order in which an export is tried: Canvas's names are the least particular.
SYSTEMS: dict[str, Lms] = {
    "gradescope": Gradescope(),
    "moodle": Moodle(),
    "blackboard": Blackboard(),
    "brightspace": Brightspace(),
    "canvas": Canvas(),
}
