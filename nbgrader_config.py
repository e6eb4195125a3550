"""nbgrader's settings for this course. docs/grading/nbgrader.md explains them."""

import os
import sysconfig
from importlib.resources import files

# nbgrader runs `alembic` to make a gradebook, and the environment may not be active.
scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
if scripts not in path.split(os.pathsep):
    os.environ["PATH"] = scripts + os.pathsep + path

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "clustering"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "exercises"

# Grade the student's code inside the source notebook's tests, and judge it from outside.
c.Autograde.exporter_class = "tutorlib.classroom.plugins.Reader"
c.Autograde.sanitize_preprocessors = ["nbgrader.preprocessors.ClearOutput"]
c.Autograde.autograde_preprocessors = [
    "tutorlib.classroom.plugins.Execute",
    "tutorlib.classroom.plugins.SaveGrades",
]
c.GenerateFeedback.exporter_class = "tutorlib.classroom.plugins.Feedback"
c.GenerateFeedback.preprocessors = []
c.ExchangeFactory.release_feedback = "tutorlib.classroom.plugins.ReleaseFeedback"
c.ExportApp.plugin_class = "tutorlib.classroom.plugins.Export"
c.HTMLExporter.template_file = str(
    files("tutorlib.classroom") / "templates/formgrader/offline.html.j2"
)

# c.Sandbox.timeout = 20  # seconds of CPU time for one statement
# c.Sandbox.memory_mb = 2048  # for one student
# c.Sandbox.unconfined = True  # gives students' code all your rights
