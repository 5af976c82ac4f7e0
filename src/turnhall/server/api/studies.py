"""Save studies to an account, and list, open, rename, share and delete them."""

import time

import msgspec
from msgspec.structs import asdict

from turnhall.analysis.sheet import set_up
from turnhall.analysis.study import Study, checked
from turnhall.protocol.commands import Request
from turnhall.protocol.limits import NEW_STUDIES, SAVES
from turnhall.protocol.text import random_code, read_line
from turnhall.server.api.operation import Call, Done, operation
from turnhall.server.api.variations import judged_rules, refusing
from turnhall.store.users import studies
from turnhall.store.users.studies import StudyInfo

MAX_NAME = 80
# A shared study's id is its only secret.
_ID_LENGTH = 16


class ListStudies(Request, tag="studies"):
    """Your saved studies, the last changed first."""


class CreateStudy(Request, kw_only=True):
    """Save a new study. It is private unless `shared`."""

    name: str
    study: Study
    shared: bool = False


class AboutStudy(Request, kw_only=True):
    study_id: str


class GetStudy(AboutStudy, tag="study"):
    """A study that is yours, or shared."""


class SaveStudy(AboutStudy, kw_only=True):
    """Replace a study's content, if it is still at this `version`."""

    version: int
    study: Study


class ChangeStudy(AboutStudy, kw_only=True):
    """Rename a study, share it or make it private."""

    name: str | None = None
    shared: bool | None = None


class DeleteStudy(AboutStudy):
    """Delete a study for good."""


class SavedStudy(StudyInfo):
    yours: bool
    study: Study


@operation("GET", "/api/me/studies")
async def list_studies(call: Call, request: ListStudies) -> list[StudyInfo]:
    return await call.site.database.read(studies.listed, call.user.id)


@operation("POST", "/api/studies")
async def create_study(call: Call, request: CreateStudy) -> StudyInfo:
    user, name = call.user.id, read_line(request.name, "A name", MAX_NAME)
    game, content = _content(call, request.study)
    call.site.limits.spend(NEW_STUDIES, call.address)
    info = StudyInfo(random_code(_ID_LENGTH).lower(), name, game, request.shared, 1, time.time())
    await call.site.database.write_at_once(studies.add, user, info, content)
    return info


@operation("GET", "/api/studies/{study_id}")
async def get_study(call: Call, request: GetStudy) -> SavedStudy:
    info, content, owner = await call.site.database.read(studies.find, _id(request), call.user_id)
    return _saved(info, content, yours=owner == call.user_id)


@operation("POST", "/api/studies/{study_id}")
async def save_study(call: Call, request: SaveStudy) -> StudyInfo:
    call.site.limits.spend(SAVES, call.user.id)
    game, content = _content(call, request.study)
    return await call.site.database.write_at_once(
        studies.replace, call.user.id, _id(request), request.version, game, content, time.time()
    )


@operation("POST", "/api/studies/{study_id}/settings")
async def change_study(call: Call, request: ChangeStudy) -> StudyInfo:
    call.site.limits.spend(SAVES, call.user.id)
    name = None if request.name is None else read_line(request.name, "A name", MAX_NAME)
    asked = {"name": name, "shared": request.shared}
    given = {key: value for key, value in asked.items() if value is not None}
    return await call.site.database.write_at_once(studies.change, call.user.id, _id(request), given)


@operation("DELETE", "/api/studies/{study_id}")
async def delete_study(call: Call, request: DeleteStudy) -> Done:
    call.site.limits.spend(SAVES, call.user.id)
    await call.site.database.write_at_once(studies.remove, call.user.id, _id(request))
    return Done()


async def studies_to_export(call: Call) -> list[SavedStudy]:
    found = []
    for info, content in await call.site.database.read(studies.whole, call.user.id):
        found.append(_saved(info, content, yours=True))
        await call.give_way()
    return found


def _id(request: AboutStudy) -> str:
    return request.study_id.strip().lower()


def _content(call: Call, study: Study) -> tuple[str, bytes]:
    """A study's game and its JSON. Its moves are checked when it is opened."""
    rules = judged_rules(call, study.game)
    with refusing():
        set_up(rules, study.options, study.seats, study.seed)
        return rules.game.name, checked(study)


def _saved(info: StudyInfo, content: str, yours: bool) -> SavedStudy:
    study = msgspec.json.decode(content, type=Study)
    return SavedStudy(**asdict(info), yours=yours, study=study)
