"""Every command of the window, with its menu and keys."""

from typing import Literal, NamedTuple

# What must hold for a command to be enabled.
Need = Literal["", "project", "editor", "idle", "busy", "finding"]


class Command(NamedTuple):
    name: str
    text: str
    keys: str = ""  # Several are parted by spaces.
    needs: Need = ""
    icon: str = ""
    switch: bool = False


# None is a separator.
MENUS: dict[str, list[Command | None]] = {
    "&File": [
        Command("open_folder", "&Open Folder…", "Ctrl+O"),
        Command("open_archive", "Open an S&dist or Wheel…"),
        Command("compare", "Compare &Two Files…", "Ctrl+Shift+O"),
        None,
        Command("save", "&Save", "Ctrl+S", "project", "save"),
        Command("save_copy", "Save a Co&py…", needs="editor"),
        Command("export", "E&xport…", "Ctrl+E", "idle", "package"),
        Command("models", "&Models…"),
        Command("settings", "S&ettings…", "Ctrl+,", icon="settings"),
        None,
        Command("close", "&Close Project", "Ctrl+W", "project"),
        Command("quit", "&Quit", "Ctrl+Q"),
    ],
    "&Edit": [
        Command("undo", "&Undo", "Ctrl+Z", "editor"),
        Command("redo", "&Redo", "Ctrl+Shift+Z Ctrl+Y", "editor"),
        None,
        Command("cut", "Cu&t", "Ctrl+X", "editor"),
        Command("copy", "&Copy", "Ctrl+C", "editor"),
        Command("paste", "&Paste", "Ctrl+V", "editor"),
        None,
        Command("find", "&Find…", "Ctrl+F", "editor"),
        Command("find_next", "Find &Next", "F3", "editor"),
        Command("find_previous", "Find Pre&vious", "Shift+F3", "editor"),
        Command("replace", "R&eplace…", "Ctrl+H", "editor"),
        Command("search", "&Search the Project…", "Ctrl+Shift+F", "project"),
        Command("select_next", "Select the &Word or Next Match", "Ctrl+D", "editor"),
        Command("fix_typo", "Fi&x the Nearest Typo", "Ctrl+.", "editor"),
    ],
    "&Lines": [
        Command("toggle_comment", "Toggle &Comment", "Ctrl+/", "editor"),
        Command("indent", "&Indent", "Ctrl+]", "editor"),
        Command("outdent", "&Outdent", "Ctrl+[", "editor"),
        Command("delete_line", "De&lete", "Ctrl+Shift+K", "editor"),
        None,
        Command("move_up", "Move &Up", "Alt+Up", "editor"),
        Command("move_down", "Move &Down", "Alt+Down", "editor"),
        Command("copy_up", "Copy U&p", "Shift+Alt+Up", "editor"),
        Command("copy_down", "Copy Dow&n", "Shift+Alt+Down", "editor"),
        Command("line_above", "Insert &Above", "Ctrl+Shift+Return", "editor"),
        Command("line_below", "Insert &Below", "Ctrl+Return", "editor"),
        None,
        Command("fold", "&Fold", "Ctrl+Shift+[ Ctrl+{", "editor"),
        Command("unfold", "Unfold &Here", "Ctrl+Shift+] Ctrl+}", "editor"),
        Command("unfold_all", "Unfold &Everything", needs="editor"),
    ],
    "&Go": [
        Command("next_finding", "&Next Finding", "F4", "finding", "down"),
        Command("previous_finding", "&Previous Finding", "Shift+F4", "finding", "up"),
        Command("step_back", "Step &Back", "Alt+Left", "finding"),
        Command("step_forward", "Step &Forward", "Alt+Right", "finding"),
        None,
        Command("go_to", "F&ile or Function…", "Ctrl+P", "project"),
        Command("line", "&Line…", "Ctrl+G", "editor"),
        Command("definition", "&Definition", "F12", "editor"),
        Command("counterpart", "&Counterpart", "Ctrl+J", "editor"),
        Command("next_area", "Next &Area", "F6", "project"),
        Command("previous_area", "Previous A&rea", "Shift+F6", "project"),
        None,
        Command("pair", "Pair &These Lines", "Ctrl+L", "editor"),
        Command("unpair", "For&get This Pairing", "Ctrl+Shift+L", "editor"),
        Command("map_by_model", "&Map with a Model…", needs="editor"),
    ],
    "&Run": [
        Command("check", "&Check", "F5", "project", "check"),
        Command("check_afresh", "Check, Running the Tests &Anew", "Shift+F5", "project"),
        Command("explore", "&Explore Other Inputs", "Ctrl+F5", "project", "explore"),
        Command("stop", "&Stop", "Esc", "busy", "stop"),
        Command("translate", "&Translate…", "Ctrl+T", "idle", "translate"),
        Command("translate_function", "Translate This F&unction", "Ctrl+Shift+T", "editor"),
        Command("sync", "S&ync with the Python", "Ctrl+R", "idle", "sync"),
        Command("fix", "&Fix This Finding", "F8", "finding"),
        Command("fix_all", "Fi&x All", "Shift+F8", "finding", "fix"),
        Command("polish", "&Polish with a Model…", needs="idle"),
        None,
        Command("check_on_save", "Check &on Save", switch=True),
        Command("sandbox", "Use the Sand&box", needs="project", switch=True),
    ],
    "&View": [
        Command("overview", "O&verview", "Ctrl+M", "project", "overview", switch=True),
        Command("findings", "&Findings", "Ctrl+1", "project"),
        Command("steps", "&Steps", "Ctrl+2", "project"),
        Command("calls", "&Calls", "Ctrl+3", "project"),
        Command("history", "&History", "Ctrl+4", "project"),
        Command("evaluate", "&Evaluate", "Ctrl+5", "project"),
        None,
        Command("show_tree", "List of Modu&les", "Ctrl+B", switch=True),
        Command("show_panels", "&Panels", "Ctrl+`", switch=True),
        Command("wrap", "&Wrap Long Lines", "Alt+Z", switch=True),
        Command("fold_documentation", "Fold Docstrin&gs", switch=True),
        None,
        Command("zoom_in", "Zoom &In", "Ctrl++ Ctrl+=", "project"),
        Command("zoom_out", "Zoom &Out", "Ctrl+-", "project"),
        Command("zoom_reset", "&Usual Size", "Ctrl+0", "project"),
        Command("follow", "Sc&roll Together", switch=True),
        Command("typos", "&Mark Typos", switch=True),
        None,
        Command("theme_system", "Colours of the S&ystem", switch=True),
        Command("theme_light", "Ligh&t", switch=True),
        Command("theme_dark", "&Dark", switch=True),
    ],
    "&Help": [Command("guide", "&Marks and Keys", "F1"), Command("doctor", "&Check This Machine")],
}
TOOLBAR = (
    "overview",
    None,
    "check",
    "stop",
    "explore",
    None,
    "translate",
    "sync",
    "fix_all",
    None,
    "previous_finding",
    "next_finding",
)
SHORT_NAMES = {"explore": "Explore", "sync": "Sync"}  # For the toolbar.
EDITOR_MENU = ("fix_typo", "definition", "counterpart", "translate_function", "pair", "unpair")
COMMANDS = {command.name: command for commands in MENUS.values() for command in commands if command}
