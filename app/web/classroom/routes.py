"""Rooms over HTTP: signing in, opening, joining, results and deleting."""

import ipaddress
import re
import socket
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote

import psutil
from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import Field

from ... import limits
from ...classroom import rooms
from ...classroom.access import Denied, network_of
from ...classroom.documents import Token
from ...classroom.results import results
from ...export.link import qr_code
from ...scene import Document
from ..api import PROBLEMS
from .school import School

router = APIRouter(prefix="/api", responses=PROBLEMS)

TOO_MANY = (
    "There have been too many wrong codes from this network. Check the code, or scan the QR code."
)


class Caller:
    def __init__(self, request: Request, school: School) -> None:
        self.school = school
        self.network = network_of(request.client.host if request.client else "")
        self.secret = request.headers.get("authorization", "").partition(" ")[2]


async def caller(request: Request) -> Caller:
    return Caller(request, request.app.state.school)


Anyone = Annotated[Caller, Depends(caller)]


async def host(who: Anyone) -> Caller:
    """A header holds only ASCII, so any other password comes percent-encoded."""
    who.school.host.check([who.secret, unquote(who.secret)], who.network)
    return who


TheHost = Annotated[Caller, Depends(host)]


@router.post("/host")
async def sign_in(who: TheHost) -> dict[str, Any]:
    """With `Authorization: Bearer <password>`: a token to use in its place, and the rooms."""
    return {
        "token": who.school.host.token,
        "rooms": await who.school.database.run(rooms.list_rooms),
    }


@router.post("/rooms")
async def open_room(who: TheHost) -> dict[str, str]:
    """With `Authorization: Bearer <password>`: a new room's code, and its lecturer's key."""
    return await who.school.database.run(rooms.open_room, who.network)


class Joining(Document):
    code: Annotated[str, Field(max_length=20)]
    nickname: Annotated[str, Field(max_length=limits.NICKNAME_LENGTH)]
    token: Annotated[Token, Field(min_length=20)]
    """Chosen at random by the student's browser, so that a retry is the same student."""
    invite: Annotated[str, Field(max_length=64)] = ""


@router.post("/rooms/join")
async def join(who: Anyone, given: Joining) -> dict[str, str]:
    """Makes the token a member's."""
    school, code, network = who.school, rooms.plain_code(given.code), who.network
    async with (
        school.door
    ):  # In turn, or a burst of guesses would be in before the first was counted.
        trusted = not school.wrong_codes.wait(network)
        flooded = not trusted and bool(school.doubted_joins.wait(network))
        if flooded and not given.invite:
            raise Denied(429, TOO_MANY)
        try:
            nickname = await school.database.run(
                rooms.join,
                code,
                given.nickname,
                given.token,
                given.invite,
                network,
                trusted,
                flooded,
            )
        except Denied as why:
            if why.status != 404:
                raise
            (school.wrong_codes if trusted else school.doubted_joins).spend(network, not flooded)
            raise (why if trusted else Denied(429, TOO_MANY)) from None
    school.hear(code)
    return {"code": code, "nickname": nickname}


def is_loopback(name: str) -> bool:
    return name in ("localhost", "::1") or name.startswith("127.")


def own_address() -> str | None:
    """On the local network. A container knows only its own network, which phones cannot reach."""
    up = [name for name, state in psutil.net_if_stats().items() if state.isup]
    real = [
        name
        for name in up
        if not name.startswith(("docker", "br-", "veth", "virbr", "tun", "utun"))
    ]
    found = (
        a.address
        for name in real
        for a in psutil.net_if_addrs().get(name, [])
        if a.family == socket.AF_INET
    )
    usable = [
        each
        for each in found
        if not (is_loopback(each) or ipaddress.ip_address(each).is_link_local)
    ]
    return None if Path("/.dockerenv").exists() else next(iter(usable), None)


@router.get("/rooms/{code}/invitation")
async def invitation(
    who: Anyone,
    code: str,
    page: Annotated[str, Query(max_length=300, pattern=r"^https?://[\w.:\[\]-]+/")],
) -> dict[str, Any]:
    """With the room's key: the address and QR code for phones, given the lecturer's own `page`."""
    code, listening, advice = rooms.plain_code(code), who.school.settings.host, None
    room = await who.school.database.run(rooms.as_lecturer, code, who.secret)
    name = re.sub(r":\d*$", "", page.split("/")[2])
    if is_loopback(name.strip("[]")):
        reachable = own_address() if listening in ("0.0.0.0", "::") else None
        if reachable:
            page = page.replace(name, reachable, 1)
        elif is_loopback(listening):
            advice = (
                "Phones cannot reach this server: it listens only on this computer. Start it "
                "again with --host 0.0.0.0. This room will still be here."
            )
        else:
            advice = (
                "Phones cannot reach this address. Open this page by the computer's IP address."
            )
    qr = await who.school.lanes.frames.run(0, qr_code, f"{page}#{code}.{room.invite}")
    return {"address": page, "link": f"{page}#{code}.{room.invite}", "qr": qr, "advice": advice}


@router.get("/rooms/{code}/results", response_class=Response)
async def download(who: Anyone, code: str) -> Response:
    """With the room's key: every point, vote and entry, as CSV."""
    data = await who.school.database.run(results, rooms.plain_code(code), who.secret)
    return Response(data, media_type="text/csv", headers={"cache-control": "no-store"})


@router.delete("/rooms/{code}")
async def delete(who: Anyone, code: str) -> dict[str, bool]:
    """With the room's key: deletes the room and all its data."""
    await who.school.database.run(rooms.delete_room, rooms.plain_code(code), who.secret)
    who.school.hear(rooms.plain_code(code))
    return {"deleted": True}
