import re
from pathlib import Path

from kdgui.gui.tools import TOOLS

GUIDE = (Path(__file__).parents[2] / "docs" / "user-guide.md").read_text("utf-8")


def test_the_guide_gives_each_actions_real_key_and_covers_every_tool(window):
    keys = {
        action.text: window.commands.actions[name].shortcut().toString()
        for name, action in window.commands.declared.items()
        if not name.startswith("panel_")
    }
    documented = dict(re.findall(r"^\| ([^|]+) \| (?:`([^`]+)` )?\| [^|]+ \|$", GUIDE, re.MULTILINE))
    assert {tool.title for tool in TOOLS} <= documented.keys()
    assert documented == {text: keys[text] for text in documented}
