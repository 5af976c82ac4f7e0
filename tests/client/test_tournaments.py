import subprocess
import sys

from tests.client.people import PATIENCE, examples
from tests.support.client import Client, new_name
from tests.support.pages import DOCS
from tests.support.programs import until


def test_the_manuals_contest_of_programs_is_played(hall, capsys):
    teacher, student = examples(DOCS / "tournaments.md", "python", hall)
    names, students = [new_name(), new_name()], []

    def hand_out(prompt):
        contest = prompt.split()[1].rstrip(",")
        students.extend(
            subprocess.Popen([sys.executable, "-c", student, n, contest]) for n in names
        )
        until(lambda: Client(hall).get(f"/api/tournaments/{contest}")["entrants"] == 2)

    try:
        exec(teacher, {"input": hand_out})
        assert [each.wait(PATIENCE) for each in students] == [0, 0]
    finally:
        for each in students:
            each.kill()
    lines = [line.split(" ", 1)[1].rsplit(" ", 1) for line in capsys.readouterr().out.splitlines()]
    assert ({name for name, _ in lines}, sum(float(points) for _, points in lines)) == ({*names}, 1)
    assert len([line for line in student.splitlines() if line]) <= 10
