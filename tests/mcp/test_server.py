import asyncio
import sys

from mcp import Client, StdioServerParameters

from tests.world import ASK

READING = {"plan_today", "focus", "brief", "search", "list_records", "why", "free_slots"}


def talk(world, conversation, *flags):
    env = world.env | {"MAILDAY_HOME": str(world.home), "MAILDAY_NOW": world.now}

    async def connected():
        async with Client(
            StdioServerParameters(command=sys.executable, args=["-m", "mailday", "mcp", *flags], env=env)
        ) as client:
            await conversation(client)

    asyncio.run(connected())


def test_by_default_it_only_reads(world):
    world.receive(ASK)
    world.run("events", "add", "review today 10-11am")
    task = world.plan()[0]["id"]

    async def conversation(client):
        async def call(name, **arguments):
            return (await client.call_tool(name, arguments)).structured_content

        tools = (await client.list_tools()).tools
        assert (
            {tool.name for tool in tools if tool.annotations.read_only_hint} == {tool.name for tool in tools} == READING
        )
        assert await call("plan_today") == world.rows("plan")[0] | {"warnings": []}
        assert await call("brief") == world.rows("brief")[0]
        assert (await call("search", query="report"))["hits"] == world.rows("search", "report")
        assert (await call("list_records", kind="tasks"))["records"] == world.listed("tasks")
        assert (await call("why", id=task))["quote"] == ASK
        assert (await call("focus"))["first"] == world.rows("focus")[0]["first"] != []
        assert [slot["start"][11:16] for slot in (await call("free_slots"))["slots"]] == ["09:00", "11:00"]
        refusal = await client.call_tool("why", {"id": "tzzzzzz"})
        assert refusal.is_error and "No record has the id" in refusal.content[0].text
        assert (await client.call_tool("mark_done", {"id": task})).is_error

    talk(world, conversation)
    assert len(world.plan()) == 2


def test_changes_are_decisions_that_can_be_undone(world):
    world.receive(ASK)

    async def conversation(client):
        assert {tool.name for tool in (await client.list_tools()).tools} - READING == {
            "add_task",
            "mark_done",
            "snooze",
        }
        await client.call_tool("mark_done", {"id": "t"})
        added = (await client.call_tool("add_task", {"words": "call the bank today"})).structured_content
        await client.call_tool("snooze", {"id": added["records"][0]["id"], "until": "friday"})

    talk(world, conversation, "--allow-changes")
    assert world.plan() == []
    world.run("undo")
    assert [item["title"] for item in world.plan()] == ["Call the bank"]


def test_the_skill_is_installed_and_an_edited_copy_is_kept(world):
    world.run("skill", "install", world.folder / "skills")
    path = world.folder / "skills" / "daily-plan" / "SKILL.md"
    assert path.read_text().startswith("---\nname: daily-plan\ndescription: ")
    path.write_text("mine")
    assert "--force" in world.text("skill", "install", world.folder / "skills", status=1)
    assert path.read_text() == "mine"
