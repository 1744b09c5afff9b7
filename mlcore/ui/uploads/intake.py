"""Reading a table in place of the visitor's last one, which stays if the new one cannot be read."""

from mlcore.base.errors import DataError
from mlcore.data.limits import check_bytes
from mlcore.data.reader import read_content
from mlcore.lab.memory import cache, working_memory
from mlcore.lab.memory.budget import DATA
from mlcore.lab.own.upload import Upload
from mlcore.ui import allocators, state
from mlcore.ui.server import capacity
from mlcore.ui.uploads import adoption


def take(asked: Upload, doing: str) -> None:
    """Raises a `DataError` if there is no room. Other failures are noted in the upload."""
    held = state.visit().upload
    if asked.failure:
        raise asked.failure  # it was turned away as it arrived
    check_bytes(len(asked.content))
    counted = held and any(asked.content is each.content for each in (held, held.attempt or held))
    if not (asked.claim or counted):
        asked.claim = DATA.wait_for(len(asked.content), lasting=True)
    before = held if held and held.reading else None
    if before and len(asked.content) > capacity.LARGE:
        adoption.drop_columns()  # they are taken again if it stays
    needed = working_memory.to_read(asked.content)
    table_bytes = before.size - len(before.content) if before else 0
    set_aside = before if min(needed, table_bytes) > capacity.LARGE else None
    if set_aside:
        # Two large tables would not fit. The old one is read again if it has to stay.
        needed = max(needed, working_memory.to_read(set_aside.content)) - table_bytes
    if before and asked.claim and before.size + len(asked.content) + needed > DATA.size():
        _release(asked)
        raise DataError("no_room_for_both")
    if asked.claim:
        needed -= asked.claim.size - len(asked.content)  # what was promised for its table
    try:
        with capacity.job(max(needed, 0), doing):
            _replace(before, asked, bool(set_aside))
    except DataError:
        _release(asked)
        raise


def give_up() -> None:
    """Drop the file that could not be read."""
    visit = state.visit()
    if visit.upload:
        visit.upload.attempt = None
        capacity.keep(visit, visit.upload, visit.own)


def forget() -> None:
    visit = state.visit()
    adoption.end_file()
    if visit.upload:
        cache.RESULTS.forget(visit.upload)
    capacity.keep(visit, None)


def _replace(before: Upload | None, asked: Upload, set_aside: bool) -> None:
    visit = state.visit()
    if before:
        before.attempt = None
    if before and set_aside:
        before.reading = None
        cache.RESULTS.forget(before)
        allocators.give_back()
    try:
        _try_reading(asked)
        _release(asked)
        if asked.reading:
            same = before if before and asked.is_the_table_of(before) else None
            asked.model = asked.first_model(same.model if same else None)
            adoption.drop_columns()
            capacity.keep(visit, asked)
            adoption.begin_file(asked, before)
            if before:
                cache.RESULTS.forget(before)
            return
    finally:
        if before and before is visit.upload and not before.reading:
            asked.reading = None
            _try_reading(before)
    if not before:
        capacity.keep(visit, asked)
        return
    before.attempt = asked
    try:
        capacity.keep(visit, before, visit.own)
    except DataError:
        give_up()  # there is no room to keep it for another try
        raise


def _try_reading(upload: Upload) -> None:
    try:
        with allocators.reading():
            upload.reading = read_content(upload.content, **upload.options)
    except DataError as error:
        # A copy, since the original's traceback holds on to the reader's working memory.
        upload.failure = DataError(error.code, **error.details)


def _release(upload: Upload) -> None:
    if upload.claim:
        DATA.release(upload.claim)
        upload.claim = None
